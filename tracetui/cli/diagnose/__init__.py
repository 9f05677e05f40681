"""Commands that say what went wrong in a dialogue, a prompt or a query."""
