"""Times every feature through each interface. `python -m benchmarks.speed --help` lists the options."""
