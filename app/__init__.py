"""Blindpair: blind double coding, to find out whether machine labels can be trusted."""

__version__ = "0.1.0"
