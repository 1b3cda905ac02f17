"""Looking at coded items, and adjudicating disagreements."""
