"""Commands that open, print, mark and share dialogues."""
