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

from tracetui.config.load import CONFIG_NAME, MAX_CONFIG_BYTES
from tracetui.config.sections import spelt
from tracetui.locale import phrase
from tracetui.model import ColumnSettings, Config, TableSettings, Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError, os_cause, save_file, write_atomically
from tracetui.text.likeness import key_of

_Section: TypeAlias = MutableMapping[str, Value]
_Change: TypeAlias = Callable[[_Section, Path, bool], None]
"""Given the document, its folder, and whether new sections must be inline."""


def save_table_settings(config: Config, tool: str, settings: TableSettings) -> Path:
    return _edit(config, lambda document, folder, is_inline: _fill(document, tool, settings, folder, is_inline))


def add_section(config: Config, name: str, fields: dict[str, Value]) -> Path:
    """One more `[[name]]`, unless it is there already."""

    def add(document: _Section, *_: object) -> None:
        sections = document.setdefault(spelt(document, name), tomlkit.aot())
        if not isinstance(sections, list):
            raise InputError(phrase("config.not-a-list", name=name))
        if fields not in sections:
            sections.append(fields)

    return _edit(config, add)


def put_settings(config: Config, keys: Sequence[str], fields: Mapping[str, Value | Path]) -> Path:
    """Into the section that the keys lead to. None takes a setting out."""

    def put(document: _Section, folder: Path, is_inline: bool) -> None:
        section = document
        for depth, key in enumerate(keys):
            # The second key is the name of a tool or an agent, in which letter case counts.
            section = _section(section, key if depth == 1 else spelt(section, key), is_inline)
        for name, value in fields.items():
            _put(section, name, _path_from(folder, value) if isinstance(value, Path) else value)

    return _edit(config, put)


def remove_setting(config: Config, keys: Sequence[str | int], expected: Value) -> Path:
    """The keys are spelt as in the file. Nothing is removed unless they still lead to the `expected` value."""

    def remove(document: Value, *_: object) -> None:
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
        saved = _changed(text.replace("\r\n", "\n"), change, path.parent)
        write_atomically(path, saved.replace("\n", "\r\n" if "\r\n" in text else "\n").encode())
    except OSError as error:
        raise InputError(phrase("config.not-saved", path=str(path), cause=os_cause(error))) from None
    except TOMLKitError as error:
        raise InputError(phrase("config.not-saved-invalid", path=str(path), cause=str(error))) from None
    except InputError as error:
        raise InputError(phrase("config.not-saved", path=str(path), cause=error.cause)) from None
    return path


def _changed(text: str, change: _Change, folder: Path) -> str:
    # Below dotted keys (`columns.city.partial = true`) tomlkit misplaces a new section, so the text is read back.
    for is_inline in (False, True):
        document = tomlkit.parse(text)
        change(document, folder, is_inline)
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


def _fill(document: _Section, tool: str, settings: TableSettings, folder: Path, is_inline: bool) -> None:
    table = _section(_section(document, spelt(document, "tables"), is_inline), tool, is_inline)
    written = table.get(spelt(table, "file"))
    if settings.file and not (isinstance(written, str) and _is_same_file(written, settings.file, folder)):
        _put(table, "file", _path_from(folder, settings.file))
    _put(table, "sheet", settings.sheet)
    _put(table, "pre_query", settings.pre_query if settings.pre_query.strip() else None)
    _put(table, "limit_rows", settings.limit_rows)
    for name, column in settings.columns.items():
        columns = table.get(spelt(table, "columns"), {})
        if column != ColumnSettings() or spelt(columns, name) in columns:
            columns = _section(table, spelt(table, "columns"), is_inline)
            _fill_column(_section(columns, spelt(columns, name), is_inline), column)


def _fill_column(section: _Section, column: ColumnSettings) -> None:
    _put(section, "partial", column.partial)
    _put(section, "ignore_case", column.ignore_case)
    _put(section, "always_string", column.always_string)
    if column.header is not None:
        _put(section, "header", column.header)
    if column.hidden or spelt(section, "hidden") in section:
        _put(section, "hidden", column.hidden)


def _section(parent: _Section, key: str, is_inline: bool) -> _Section:
    if key not in parent:
        parent[key] = tomlkit.inline_table() if is_inline or isinstance(parent, InlineTable) else tomlkit.table()
    section = parent[key]
    if not isinstance(section, MutableMapping):
        raise InputError(phrase("config.not-a-section", name=key))
    return section


def _put(section: _Section, name: str, value: Value) -> None:
    key = spelt(section, name)
    if value is None:
        section.pop(key, None)
    elif section.get(key) != value:
        section[key] = value


def _is_same_file(written: str, file: Path, folder: Path) -> bool:
    return (folder / Path(written.replace("\\", "/")).expanduser()).resolve() == file.resolve()


def _path_from(folder: Path, file: Path) -> str:
    """Relative where the table is beside the config, so that the folder can be moved and shared."""
    folder, file = (Path(os.path.abspath(path)) for path in (folder, file))  # noqa: PTH100 - links stay as they are
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
