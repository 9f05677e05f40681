"""Python imports a module of this name at start-up, before the program."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

import_module("tracetui_hooks").record_frameworks()

# The interpreter may have a `sitecustomize` of its own, which this one hides.
_here = os.path.dirname(__file__)  # noqa: PTH120 (pathlib is slow to import, and every child process comes here)
sys.path[:] = [entry for entry in sys.path if entry != _here]
_ours = sys.modules.pop(__name__)
sys.modules[__name__] = import_module(__name__) if find_spec(__name__) else _ours
