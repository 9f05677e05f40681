"""Marks, the overview of problems, the report, and asking a model."""
