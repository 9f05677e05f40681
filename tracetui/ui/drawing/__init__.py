"""Text and values as styled lines, and lines as cells on the screen."""
