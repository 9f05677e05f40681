"""The main screen, and the one like it that shows a sub-agent."""
