"""Puts a trace's spans in shape.

`tree` links them, `implied` supplies what they leave unsaid, `folding` leaves one node for each real call, and
`adoption` puts stray sub-agents inside their calls.
"""
