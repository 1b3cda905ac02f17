"""What every route shares: access checks, error bodies and field types."""
