"""Ratings, the coded data set and the codeframe, as files for analysis."""
