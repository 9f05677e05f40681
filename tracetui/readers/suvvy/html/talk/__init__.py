"""The conversation: who said which part of what is left of a page."""
