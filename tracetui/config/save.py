"""Saving settings to `tracetui.toml`, leaving the rest of the file as the user wrote it."""

import os
import tomllib
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tracetui.config.load import CONFIG_NAME
from tracetui.locale import phrase
from tracetui.model import ColumnSettings, Config, TableSettings, Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError, os_cause, write_atomically

_Section: TypeAlias = MutableMapping[str, Value]
_Change: TypeAlias = Callable[[_Section, Path, bool], None]
"""Given the document, its folder, and whether new sections must be inline."""


def save_table_settings(config: Config, tool: str, settings: TableSettings) -> Path:
    return _edit(config, lambda document, folder, is_inline: _fill(document, tool, settings, folder, is_inline))


def add_section(config: Config, name: str, fields: dict[str, Value]) -> Path:
    """One more `[[name]]`, unless it is there already."""

    def add(document: _Section, *_: object) -> None:
        sections = document.setdefault(_key(document, name), tomlkit.aot())
        if not isinstance(sections, list):
            raise InputError(phrase("config.not-a-list", name=name))
        if fields not in sections:
            sections.append(fields)

    return _edit(config, add)


def _edit(config: Config, change: _Change) -> Path:
    """Returns the file written. Raises InputError, naming it, and then nothing has changed."""
    path = config.path or (config.folder or Path()) / CONFIG_NAME
    try:
        text = decode_file(path.read_bytes(), path) if path.exists() else ""
        saved = _changed(text.replace("\r\n", "\n"), change, path.parent)
        write_atomically(path, saved.replace("\n", "\r\n" if "\r\n" in text else "\n").encode())
    except OSError as error:
        raise InputError(f"{path} was not saved: {os_cause(error)}") from None
    except TOMLKitError as error:
        raise InputError(f"{path} was not saved: it is not valid TOML: {error}") from None
    except InputError as error:
        raise InputError(f"{path} was not saved: {error}") from None
    return path


def _changed(text: str, change: _Change, folder: Path) -> str:
    # Below dotted keys (`columns.city.partial = true`) tomlkit misplaces a new section, so the text is read back.
    for is_inline in (False, True):
        document = tomlkit.parse(text)
        change(document, folder, is_inline)
        saved = tomlkit.dumps(document)
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(saved) == document.unwrap():
                return saved
    raise InputError(phrase("config.needs-sections"))


def _fill(document: _Section, tool: str, settings: TableSettings, folder: Path, is_inline: bool) -> None:
    table = _section(_section(document, _key(document, "tables"), is_inline), tool, is_inline)
    written = table.get(_key(table, "file"))
    if settings.file and not (isinstance(written, str) and _is_same_file(written, settings.file, folder)):
        _put(table, "file", _path_from(folder, settings.file))
    _put(table, "sheet", settings.sheet)
    _put(table, "pre_query", settings.pre_query if settings.pre_query.strip() else None)
    _put(table, "limit_rows", settings.limit_rows)
    for name, column in settings.columns.items():
        columns = table.get(_key(table, "columns"), {})
        if column != ColumnSettings() or _key(columns, name) in columns:
            columns = _section(table, _key(table, "columns"), is_inline)
            _fill_column(_section(columns, _key(columns, name), is_inline), column)


def _fill_column(section: _Section, column: ColumnSettings) -> None:
    _put(section, "partial", column.partial)
    _put(section, "ignore_case", column.ignore_case)
    _put(section, "always_string", column.always_string)
    if column.header is not None:
        _put(section, "header", column.header)
    if column.hidden or _key(section, "hidden") in section:
        _put(section, "hidden", column.hidden)


def _key(section: _Section, name: str) -> str:
    """The key as the user spelt it: the config is read without regard to case."""
    return next((key for key in section if key.lower().split() == name.lower().split()), name)


def _section(parent: _Section, key: str, is_inline: bool) -> _Section:
    if key not in parent:
        parent[key] = tomlkit.inline_table() if is_inline or isinstance(parent, InlineTable) else tomlkit.table()
    section = parent[key]
    if not isinstance(section, MutableMapping):
        raise InputError(f"`{key}` in it must be a section")
    return section


def _put(section: _Section, name: str, value: Value) -> None:
    key = _key(section, name)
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
