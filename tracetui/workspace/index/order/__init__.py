"""Which dialogues are listed, and in what order."""
