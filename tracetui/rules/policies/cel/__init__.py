"""Conditions in CEL, the Common Expression Language. Imported only for a config that has one.

cel-python's interpreter walks the parsed tree, and so no Python is ever made from a config. It has no limits of its
own: `evaluation.py` bounds time and size, and `functions.py` lists all that an expression may call.
"""
