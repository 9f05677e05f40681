"""`tracetui.toml`: reading, validating and saving it."""
