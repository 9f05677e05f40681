"""Reads the steps off the shaped trees.

`scope` reads each level's `timeline`, with `calls` and `conversation` telling what is new from what a prompt repeats.
"""
