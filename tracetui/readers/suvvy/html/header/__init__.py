"""The details of the dialogue, the user and the bot."""
