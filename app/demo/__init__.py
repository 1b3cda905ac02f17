"""The simulated example that `blindpair demo` serves."""
