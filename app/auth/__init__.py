"""Members, roles and tokens."""
