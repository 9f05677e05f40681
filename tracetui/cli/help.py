"""`--help` in another language. The English stands beside each command and option, where it is kept up to date."""

from copy import copy
from typing import TypeVar

import click

from tracetui.locale import language, worded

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
    if isinstance(command, click.Group):
        command.commands = {name: translated(inner) for name, inner in command.commands.items()}
    return command


def _first(*keys: str) -> str:
    return next((text for key in keys if (text := worded(key)) != key), "")
