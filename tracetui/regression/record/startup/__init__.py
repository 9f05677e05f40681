"""What runs inside the recorded program.

Its Python may lack tracetui, so this folder is put on its path, and imports nothing from the rest of the package.
"""
