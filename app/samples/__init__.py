"""Drawing samples, and reading what has been answered on them."""
