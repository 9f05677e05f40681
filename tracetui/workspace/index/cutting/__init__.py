"""Cutting a big file into pieces that can be read apart."""
