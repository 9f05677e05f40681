"""Setting tracetui up on the screen. All that is chosen here is saved to `tracetui.toml`, or to a case file."""
