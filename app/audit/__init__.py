"""The append-only log of what could bear on a study's blindness."""
