"""Real servers and databases for the tests, and a project to work on."""
