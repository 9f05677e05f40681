"""What is known so far of each file and conversation, and what waits to be read."""
