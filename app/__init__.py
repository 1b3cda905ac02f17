"""Blindpair: blind double coding, to find out whether machine labels can be trusted."""
