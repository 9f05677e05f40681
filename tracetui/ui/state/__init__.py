"""What the screens share: the open dialogue, its nodes, the status line and the clipboard."""
