"""Projects, their questions and versioned codeframes."""
