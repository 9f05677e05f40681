"""Spans become dialogues.

`trace` runs the passes of `shaping/` on one trace, `joining` groups traces into conversations, and `dialogue` reads
each with `steps/` and adds the details.
"""
