"""Agreement figures, for a sample and for ratings that already exist."""
