"""A report that tracetui wrote. It may well be saved among the exports, and must not pass for one."""

import re

from tracetui.readers.format import TextFormat

_START = re.compile(r"<!DOCTYPE html>\s*<!-- tracetui report -->")

FORMAT = TextFormat(recognises=lambda text: bool(_START.match(text)), read=lambda _: ())
