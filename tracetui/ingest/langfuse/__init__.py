"""Downloads a slice of a Langfuse project into a folder, one file a trace."""
