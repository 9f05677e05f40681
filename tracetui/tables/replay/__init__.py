"""Find a call's table, run its query as the platform would, and read what the trace recorded."""
