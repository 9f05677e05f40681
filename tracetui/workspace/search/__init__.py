"""Finding dialogues and steps."""
