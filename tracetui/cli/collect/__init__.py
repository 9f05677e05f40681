"""Commands that bring traces into a folder."""
