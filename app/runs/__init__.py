"""Machine runs and their labels."""
