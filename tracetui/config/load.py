"""Reading `tracetui.toml`. A misspelt key is an error: a setting that is silently ignored gives wrong findings."""

import os
import re
import tomllib
from pathlib import Path
from typing import get_args

from tracetui.config.policies import read_policies, read_terms
from tracetui.config.sections import choice_of, key_in, section_of
from tracetui.locale import phrase
from tracetui.model import ColumnSettings, Config, ExpectedCall, Severity, TableSettings, ToolKind, ToolSettings, Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError, os_cause
from tracetui.text.patterns import UserPattern

CONFIG_NAME = "tracetui.toml"
DOCUMENTS = (".docx", ".doc", ".odt", ".rtf", ".pdf", ".pages")
"""Files that hold a prompt, but not as plain text."""
MAX_CONFIG_BYTES = 10**7


def nearest_config(folder: Path) -> Path | None:
    absolute = Path(os.path.abspath(folder))  # noqa: PTH100 - `resolve` would leave a linked folder's parents
    for candidate in (folder, *absolute.parents):
        if os.path.lexists(candidate / CONFIG_NAME):  # a link that leads nowhere gets its error
            return candidate / CONFIG_NAME
    return None


def load_config(path: Path, *, with_prompts: bool = True) -> tuple[Config, list[Path]]:
    """The config, and the other files that it names."""
    try:
        return _parse(_text_of(path), path, with_prompts)
    except OSError as error:
        raise InputError(phrase("config.in-file", path=str(path), cause=os_cause(error))) from None
    except tomllib.TOMLDecodeError as error:
        key = "config.invalid-path" if re.search(r"hex|Unescaped", str(error)) else "config.invalid"
        raise InputError(phrase(key, path=str(path), cause=str(error))) from None
    except (RecursionError, MemoryError):
        raise InputError(phrase("config.too-deep", path=str(path))) from None
    except (InputError, ValueError) as error:
        cause = error.cause if isinstance(error, InputError) else str(error)
        raise InputError(phrase("config.in-file", path=str(path), cause=cause)) from None


def _parse(text: str, path: Path, with_prompts: bool) -> tuple[Config, list[Path]]:
    sections = dict.fromkeys(("tables", "tools", "rules", "agents", "terms"), dict)
    top = section_of(tomllib.loads(text), "", **sections, expected_calls=list, policies=(list, dict))
    terms = read_terms(top.get("terms", {}), text)
    tables = {name: _table(value, f"tables.{name}", path) for name, value in top.get("tables", {}).items()}
    agents = {name: section_of(value, f"agents.{name}", prompt=str) for name, value in top.get("agents", {}).items()}
    prompt_files = {name: beside(path, agent["prompt"]) for name, agent in agents.items() if "prompt" in agent}
    config = Config(
        path=path,
        tables=tables,
        tools={name: _tool(value, f"tools.{name}") for name, value in top.get("tools", {}).items()},
        rules=_rules(top.get("rules", {}), "rules"),
        expected_calls=tuple(_expected_call(value) for value in top.get("expected_calls", [])),
        policies=read_policies(top.get("policies", []), terms, text),
        terms=terms,
        prompts={name: read_prompt(file, name) for name, file in prompt_files.items() if with_prompts},
    )
    return config, [*prompt_files.values(), *(table.file for table in tables.values() if table.file)]


def _table(value: Value, where: str, path: Path) -> TableSettings:
    fields = section_of(value, where, file=str, sheet=(str, int), pre_query=str, limit_rows=int, columns=dict)
    if fields.get("limit_rows", 1) < 1:
        raise InputError(phrase("config.limit-rows", where=where))
    if "file" in fields:
        fields["file"] = beside(path, fields["file"])
    flags = dict.fromkeys(("partial", "ignore_case", "always_string", "hidden"), bool)
    fields["columns"] = {
        name: ColumnSettings(**section_of(column, f"{where}.columns.{name}", header=str, **flags))
        for name, column in fields.get("columns", {}).items()
    }
    return TableSettings(**fields)


def _tool(value: Value, where: str) -> ToolSettings:
    fields = section_of(value, where, required=list, kind=str, rules=dict)
    required, kind = fields.get("required"), fields.get("kind")
    if required is not None and not all(isinstance(name, str) for name in required):
        raise InputError(phrase("config.required", where=where))
    return ToolSettings(
        required=None if required is None else tuple(required),
        kind=None if kind is None else choice_of(kind, get_args(ToolKind), key_in("kind", where)),
        rules=_rules(fields.get("rules", {}), f"{where}.rules"),
    )


def _rules(section: dict[str, Value], where: str) -> dict[str, Severity | None]:
    if not section:
        return {}
    from tracetui.rules import rule_docs

    levels = {}
    for name, value in section_of(section, where, **{doc.name: (str, bool) for doc in rule_docs()}).items():
        level = choice_of("off" if value is False else value, ("off", *Severity), key_in(name, where))
        levels[name] = None if level == "off" else Severity(level)
    return levels


def _expected_call(value: Value) -> ExpectedCall:
    fields = section_of(value, "[expected_calls]", when=str, words=(list, str), tool=str)
    if len(fields) != 2 or "tool" not in fields:
        raise InputError(phrase("config.expected-call"))
    if (words := fields.get("words")) is not None:
        words = [words] if isinstance(words, str) else words
        if not words or not all(isinstance(each, str) and any(map(str.isalnum, each)) for each in words):
            raise InputError(phrase("config.expected-words"))
        return ExpectedCall(words=tuple(words), tool=fields["tool"])
    try:
        return ExpectedCall(when=UserPattern(fields["when"]).source, tool=fields["tool"])
    except InputError as error:
        raise InputError(phrase("config.expected-when", cause=error.cause)) from None


def read_prompt(file: Path, agent: str = "") -> str:
    try:
        return _text_of(file)
    except (OSError, InputError) as error:
        cause = os_cause(error) if isinstance(error, OSError) else error
        if not agent:
            raise InputError(phrase("prompt.unreadable", path=str(file), cause=str(cause))) from None
        raise InputError(phrase("config.prompt", agent=agent, path=str(file), cause=str(cause))) from None


def _text_of(file: Path) -> str:
    with file.open("rb") as stream:
        data = stream.read(MAX_CONFIG_BYTES + 1)
    if len(data) > MAX_CONFIG_BYTES:
        raise InputError(phrase("config.too-large", size=MAX_CONFIG_BYTES // 10**6))
    return re.sub("\r\n?", "\n", decode_file(data, file))


def beside(config: Path, name: str) -> Path:
    if re.search("[\0-\x1f]", name):
        raise InputError(phrase("config.file-name", name=repr(name)))
    return config.parent / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111 - it never raises
