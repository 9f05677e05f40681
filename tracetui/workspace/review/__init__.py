"""What people made of the dialogues: verdicts, tags, notes and dismissed findings."""
