"""What `tracetui.toml` says, and the files found around it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from tracetui.model.finding import Severity
from tracetui.model.policy import Policy

ToolKind: TypeAlias = Literal["action", "check", "lookup"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnSettings:
    """A flag that the config does not mention is None, so that a diagnosis can call it assumed."""

    partial: bool | None = None
    ignore_case: bool | None = None
    always_string: bool | None = None
    header: str | None = None
    hidden: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class TableSettings:
    file: Path | None = None
    sheet: str | int | None = None
    pre_query: str = ""
    limit_rows: int | None = None
    columns: dict[str, ColumnSettings] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolSettings:
    required: tuple[str, ...] | None = None
    kind: ToolKind | None = None
    rules: dict[str, Severity | None] = field(default_factory=dict)
    """Severity by rule name; None switches the rule off."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpectedCall:
    """A user message that matches `when`, or has all the words of one entry of `words`, needs a call to `tool`."""

    tool: str
    when: str = ""
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    path: Path | None = None
    """The file that it was read from."""
    folder: Path | None = None
    """The opened folder: a new config is saved there."""
    table_files: tuple[Path, ...] = ()
    """The tables found in the opened folder."""
    tables: dict[str, TableSettings] = field(default_factory=dict)
    tools: dict[str, ToolSettings] = field(default_factory=dict)
    rules: dict[str, Severity | None] = field(default_factory=dict)
    """Severity by rule name; None switches the rule off."""
    expected_calls: tuple[ExpectedCall, ...] = ()
    policies: tuple[Policy, ...] = ()
    terms: dict[str, str] = field(default_factory=dict)
    """Expressions by the names under which policies use them."""
    prompts: dict[str, str] = field(default_factory=dict)
    """Prompt text by agent name, for exports that hold none."""
