"""The lead's side of the practice round."""
