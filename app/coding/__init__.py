"""The only API that a coder can reach. It cannot import runs, strata or agreement."""
