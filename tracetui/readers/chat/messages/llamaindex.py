"""LlamaIndex's messages, which keep their content in `blocks`."""

from tracetui.readers.values import Record, first_of, objects_in, text_of

_MEDIA = ("image", "audio", "video", "document")


def has_blocks(message: Record) -> bool:
    return any("block_type" in block for block in objects_in(message.get("blocks")))


def with_parts(message: Record) -> Record:
    """The message with its blocks as the parts that other dialects know."""
    parts = [_part(block) for block in objects_in(message["blocks"]) if block.get("block_type") != "cache"]
    call_id = first_of(message.get("additional_kwargs"), "tool_call_id")
    return {**message, "parts": parts, **({"tool_call_id": call_id} if call_id else {})}


def _part(block: Record) -> Record:
    kind = text_of(block, "block_type")
    if kind in _MEDIA:
        return {"type": "uri", "modality": kind, "uri": text_of(block, "url", "path")}
    if kind == "tool_call":
        return {"arguments": block.get("tool_kwargs"), **block, "type": kind}
    return {**block, "type": kind}
