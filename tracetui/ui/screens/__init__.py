"""The explorer, and the windows that open over it."""
