"""Running the user's agent on a case."""
