"""The index between launches: `keys.py` says what it depends on, `store.py` holds it, `recall.py` ties it in."""
