"""`--help` in another language. The English stands beside each command and option, where it is kept up to date."""

from copy import copy
from typing import TypeVar

import click
import click.parser

from tracetui.locale import language, template_of, worded

_Command = TypeVar("_Command", bound=click.Command)


def translated(command: _Command) -> _Command:
    """A copy, worded by `help.COMMAND`, and each option by `help.COMMAND.NAME` or else `help.option.NAME`."""
    if language() == "en":
        return command
    command = copy(command)
    command.help = _first(f"help.{command.name}") or command.help
    command.params = list(map(copy, command.params))
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = _first(f"help.{command.name}.{option.name}", f"help.option.{option.name}") or option.help
    command.add_help_option = False
    click.help_option("-h", "--help", help=_first("help.option.help") or None)(command)
    if isinstance(command, click.Group):
        command.commands = {name: translated(inner) for name, inner in command.commands.items()}
    return command


def _first(*keys: str) -> str:
    return next((text for key in keys if (text := worded(key)) != key), "")


def translate_click() -> None:
    """Its headings and usage errors. It looks for compiled catalogues only, and by the system's language alone."""
    for module in (click.core, click.exceptions, click.formatting, click.parser, click.types):
        vars(module).update(_=_in_clicks_words, ngettext=lambda one, many, n: _in_clicks_words(one if n == 1 else many))


def _in_clicks_words(english: str) -> str:
    return english if language() == "en" else template_of(f"click.{english}") or english
