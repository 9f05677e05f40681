"""Saving settings to `tracetui.toml`, leaving the rest of the file as the user wrote it."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import reduce
from itertools import count
from operator import getitem
from pathlib import Path
from typing import TypeAlias

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tracetui.config.load import CONFIG_NAME, MAX_CONFIG_BYTES, beside
from tracetui.config.sections import spelt
from tracetui.locale import phrase
from tracetui.model import ColumnSettings, Config, TableSettings, Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError, os_cause, save_file, write_atomically
from tracetui.text.likeness import key_of

_Section: TypeAlias = MutableMapping[str, Value]
_Change: TypeAlias = Callable[[_Section, bool], None]
"""Given the document, and whether new sections must be inline."""


def save_table_settings(config: Config, tool: str, settings: TableSettings) -> Path:
    def fill(document: _Section, is_inline: bool) -> None:
        table = _section(_section(document, "tables", is_inline), tool, is_inline, is_exact=True)
        written, file = table.get(spelt(table, "file")), settings.file
        if file and not (isinstance(written, str) and beside(config_path(config), written).resolve() == file.resolve()):
            _put(table, file=_path_from(config, file))
        pre_query = settings.pre_query if settings.pre_query.strip() else None
        _put(table, sheet=settings.sheet, pre_query=pre_query, limit_rows=settings.limit_rows)
        for name, column in settings.columns.items():
            columns = table.get(spelt(table, "columns"), {})
            if column != ColumnSettings() or spelt(columns, name) in columns:
                section = _section(_section(table, "columns", is_inline), name, is_inline)
                _put(section, **{flag: getattr(column, flag) for flag in ("partial", "ignore_case", "always_string")})
                if column.header is not None:
                    _put(section, header=column.header)
                if column.hidden or spelt(section, "hidden") in section:
                    _put(section, hidden=column.hidden)

    return _edit(config, fill)


def add_section(config: Config, name: str, fields: dict[str, Value]) -> Path:
    """One more `[[name]]`, unless it is there already."""

    def add(document: _Section, _: bool) -> None:
        sections = document.setdefault(spelt(document, name), tomlkit.aot())
        if not isinstance(sections, list):
            raise InputError(phrase("config.not-a-list", name=name))
        if fields not in sections:
            sections.append(fields)

    return _edit(config, add)


def put_settings(config: Config, keys: Sequence[str], fields: Mapping[str, Value | Path]) -> Path:
    """Into the section that the keys lead to. None takes a setting out."""

    def put(section: _Section, is_inline: bool) -> None:
        for depth, key in enumerate(keys):
            section = _section(section, key, is_inline, is_exact=depth == 1)
        for name, value in fields.items():
            _put(section, **{name: _path_from(config, value) if isinstance(value, Path) else value})

    return _edit(config, put)


def remove_setting(config: Config, keys: Sequence[str | int], expected: Value) -> Path:
    """The keys are spelt as in the file. Nothing is removed unless they still lead to the `expected` value."""

    def remove(document: Value, _: bool) -> None:
        try:
            if reduce(getitem, keys, document.unwrap()) != expected:
                raise LookupError
        except (LookupError, TypeError):
            raise InputError(phrase("config.changed")) from None
        # The sections that hold nothing else go with it.
        depth = len(keys) - 1
        while depth and len(reduce(getitem, keys[:depth], document)) == 1:
            depth -= 1
        del reduce(getitem, keys[:depth], document)[keys[depth]]

    return _edit(config, remove)


def save_prompt(config: Config, agent: str, text: str) -> Path:
    """In a new file under `prompts/`, which the config then names. No earlier prompt is overwritten."""
    name = re.sub(r"[^\w-]+", "-", agent)[:60].strip("-")
    files = (config_path(config).parent / "prompts" / f"{name or 'agent'}-{number}.md" for number in count(1))
    file = next(file for file in files if not os.path.lexists(file))
    if len(data := text.encode(errors="replace")) > MAX_CONFIG_BYTES:
        raise InputError(phrase("config.long-prompt", size=MAX_CONFIG_BYTES // 10**6))
    save_file(file, data)
    try:
        return name_prompt(config, agent, file)
    except InputError:
        file.unlink()
        raise


def name_prompt(config: Config, agent: str, file: Path) -> Path:
    written = next((name for name in config.prompts if key_of(name) == key_of(agent)), agent)
    return put_settings(config, ("agents", written), {"prompt": file})


def config_path(config: Config) -> Path:
    return config.path or (config.folder or Path()) / CONFIG_NAME


def _edit(config: Config, change: _Change) -> Path:
    """Returns the file written. Raises InputError, naming it, and then nothing has changed."""
    path = config_path(config)
    try:
        text = decode_file(path.read_bytes(), path) if path.exists() else ""
        saved = _changed(text.replace("\r\n", "\n"), change)
        write_atomically(path, saved.replace("\n", "\r\n" if "\r\n" in text else "\n").encode())
    except OSError as error:
        raise InputError(phrase("config.not-saved", path=str(path), cause=os_cause(error))) from None
    except TOMLKitError as error:
        raise InputError(phrase("config.not-saved-invalid", path=str(path), cause=str(error))) from None
    except InputError as error:
        raise InputError(phrase("config.not-saved", path=str(path), cause=error.cause)) from None
    return path


def _changed(text: str, change: _Change) -> str:
    # Below dotted keys (`columns.city.partial = true`) tomlkit misplaces a new section, so the text is read back.
    for is_inline in (False, True):
        document = tomlkit.parse(text)
        change(document, is_inline)
        saved = tomlkit.dumps(document)
        for candidate in (_with_comments(saved, text), saved):
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(candidate) == document.unwrap():
                    return candidate
    raise InputError(phrase("config.needs-sections"))


def _with_comments(saved: str, before: str) -> str:
    """tomlkit removes a section with all the comments in it, even those that introduce the next one."""
    old, new = before.split("\n"), saved.split("\n")
    if set(old) <= set(new):
        return saved
    lines = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lines += new[new_start:new_end]
        lines += [line for line in old[start:end] if line.lstrip().startswith("#") and line not in new]
    return "\n".join(lines)


def _section(parent: _Section, name: str, is_inline: bool, *, is_exact: bool = False) -> _Section:
    """`is_exact`: the name is a tool's or an agent's, in which letter case counts."""
    key = name if is_exact else spelt(parent, name)
    if key not in parent:
        parent[key] = tomlkit.inline_table() if is_inline or isinstance(parent, InlineTable) else tomlkit.table()
    section = parent[key]
    if not isinstance(section, MutableMapping):
        raise InputError(phrase("config.not-a-section", name=key))
    return section


def _put(section: _Section, **fields: Value) -> None:
    for name, value in fields.items():
        key = spelt(section, name)
        if value is None:
            section.pop(key, None)
        elif section.get(key) != value:
            section[key] = value


def _path_from(config: Config, file: Path) -> str:
    """Relative where the table is beside the config, so that the folder can be moved and shared."""
    folder, file = map(Path, map(os.path.abspath, (config_path(config).parent, file)))  # links stay as they are
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
