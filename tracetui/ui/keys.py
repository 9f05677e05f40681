"""The one table of keys. Bindings, the footer, the help and the command palette are all made from it."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Shortcut(NamedTuple):
    keys: str
    action: str
    description: str
    hint: str = ""
    """Its words in the footer; most keys are only in the help."""

    @property
    def labels(self) -> list[str]:
        return [_LABELS.get(key, key.title() if len(key) > 1 else key) for key in self.keys.split()]


KEYS: dict[str, tuple[Shortcut, ...]] = {
    "Move": (
        Shortcut("j down", "move(1)", "Down"),
        Shortcut("k up", "move(-1)", "Up"),
        Shortcut("h left", "sideways(-1)", "Fold, or scroll left"),
        Shortcut("l right", "sideways(1)", "Unfold a turn or a long message, or scroll right"),
        Shortcut("pagedown space ctrl+d", "page(1)", "Page down"),
        Shortcut("pageup ctrl+u", "page(-1)", "Page up"),
        Shortcut("g home", "edge(-1)", "First"),
        Shortcut("G end", "edge(1)", "Last"),
        Shortcut("enter", "choose", "Open; on a sub-agent's call, drill down"),
    ),
    "Dialogue": (
        Shortcut("n", "next_call(1)", "Next call, or next search hit"),
        Shortcut("N", "next_call(-1)", "Previous call, or previous search hit"),
        Shortcut("]", "next_finding(1)", "Next finding", "finding"),
        Shortcut("[", "next_finding(-1)", "Previous finding"),
        Shortcut("tab", "next_pane(1)", "Next pane"),
        Shortcut("shift+tab", "next_pane(-1)", "Previous pane"),
        Shortcut("escape", "back", "Back"),
        Shortcut("z", "zoom", "Zoom the pane"),
        Shortcut("O", "toggle_outline", "Outline: one line to a step", "outline"),
        Shortcut("a", "toggle_calls", "Advanced mode: show or hide calls"),
        Shortcut("m", "toggle_machinery", "Show or hide model and speech steps"),
        Shortcut("w", "toggle_wrap", "Wrap long lines"),
        Shortcut("i", "mode('info')", "Dialogue, user and agent details"),
        Shortcut("r", "mode('raw')", "Raw source of the step"),
    ),
    "Step": (
        Shortcut("t", "workbench", "Table workbench: try the query and the settings"),
        Shortcut("v", "origin", "Where did this value come from?"),
        Shortcut("p", "mode('prompt')", "The prompt's lines about this tool"),
        Shortcut("x", "open_outside", "Open an attachment or recording outside"),
        Shortcut("y", "copy_value", "Copy the value; again for the step's next one"),
        Shortcut("Y", "copy_report", "Copy a Markdown report of the finding"),
        Shortcut("S", "save_copied", "Save what was copied to a file"),
    ),
    "Folder": (
        Shortcut("J", "folder('next_dialogue(1)')", "Next dialogue", "next dialogue"),
        Shortcut("K", "folder('next_dialogue(-1)')", "Previous dialogue"),
        Shortcut("/ f3", "folder('search')", "Search and filter", "search"),
        Shortcut("o", "folder('overview')", "Overview of the folder's findings", "overview"),
        Shortcut("f", "folder('follow')", "Follow the newest dialogue"),
        Shortcut("c", "folder('save_case')", "Save the dialogue as a test case"),
        Shortcut("d", "folder('diff')", "Mark the dialogue, then compare it with another"),
    ),
    "Sub-agent": (Shortcut("backspace", "back", "Back to the caller"),),
    "Workbench": (
        Shortcut("space", "flip", "Flip the switch; h and l choose which", "flip"),
        Shortcut("ctrl+r f5", "repair", "Apply the suggested repair", "repair"),
        Shortcut("ctrl+s f2", "save", "Save the settings to tracetui.toml", "save settings"),
    ),
    "Checklist": (
        Shortcut("space", "tick", "Tick or untick", "tick"),
        Shortcut("s ctrl+s", "save", "Save the case", "save"),
    ),
    "Comparison": (
        Shortcut("n ]", "next_difference(1)", "Next difference", "next difference"),
        Shortcut("N [", "next_difference(-1)", "Previous difference"),
    ),
    "Palette": (
        Shortcut("down", "move(1)", "Down"),
        Shortcut("up", "move(-1)", "Up"),
        Shortcut("pagedown", "move(15)", "Page down"),
        Shortcut("pageup", "move(-15)", "Page up"),
    ),
    "Window": (
        Shortcut("escape", "close", "Close", "close"),
        Shortcut("tab", "next_pane(1)", "Next pane", "pane"),
        Shortcut("shift+tab", "next_pane(-1)", "Previous pane"),
    ),
    "Everywhere": (
        Shortcut("? f1", "help", "Help"),
        Shortcut("ctrl+p", "command_palette", "Command palette"),
        Shortcut("T", "toggle_theme", "Light or dark theme"),
        Shortcut("ctrl+c", "copy_or_quit", "Copy the selected text; with none, quit"),
        Shortcut("q", "quit", "Quit", "quit"),
    ),
}

_LABELS = {"down": "↓", "up": "↑", "left": "←", "right": "→", "escape": "Esc", "pagedown": "PgDn", "pageup": "PgUp"}
_NAMES = {",": "comma"}
_LATIN, _RUSSIAN = "qwertyuiop[]asdfghjklzxcvbnm", "йцукенгшщзхъфывапролдячсмить"
# Terminals report characters, not keys: on a Russian layout `j` arrives as `о`, and `/` as a full stop.
_SAME_KEY = {
    **dict(zip(_LATIN.upper(), _RUSSIAN.upper(), strict=True)),
    **dict(zip(_LATIN, _RUSSIAN, strict=True)),
    "/": ".",
    "?": ",",
}


def keys_in(groups: Iterable[str]) -> list[Shortcut]:
    return [key for group in groups for key in KEYS[group]]


def bindings(*groups: str) -> list[BindingType]:
    # Priority makes fast typing act in the order typed. A text box still gets the characters first.
    return [
        Binding(spelling, key.action, key.hint or key.description.lower(), bool(key.hint), label, priority=True)
        for key in keys_in(groups)
        for name, label in zip(key.keys.split(), key.labels, strict=True)
        for spelling in _spellings(name)
    ]


def _spellings(name: str) -> Iterable[str]:
    yield name
    modifier, plus, character = name.rpartition("+")
    if twin := _SAME_KEY.get(character):
        yield modifier + plus + _NAMES.get(twin, twin)
