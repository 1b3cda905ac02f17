"""Static pages that use the public API alone."""
