"""Cases and runs on disk, brought together to be judged."""
