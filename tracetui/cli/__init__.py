"""The command line. Each command is imported only when it runs, so that none pays for another's libraries."""

import errno
import gc
import importlib
import io
import os
import sys
from itertools import takewhile

import click

from tracetui.cli.help import translate_click, translated
from tracetui.cli.messages import send_warnings_to, tell
from tracetui.locale import languages, phrase, preferred_language, set_language
from tracetui.model.files import InputError

_FOLDERS = {
    "browse": ("explore", "list", "show", "mark", "report", "skeleton"),
    "diagnose": ("check", "explain", "prompt", "query", "rules"),
    "regression": ("case", "test", "diff", "compare"),
    "collect": ("run", "listen", "pull"),
}
COMMANDS = {name: f"tracetui.cli.{folder}.{name}" for folder, names in _FOLDERS.items() for name in names}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(COMMANDS[cmd_name]).command
        return translated(command) if ctx.meta.get("wants_help") else command

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group.format_help(translated(self), ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        set_language(preferred_language())
        translate_click()
        if code := _take_language(args):
            set_language(click.Choice(languages(), case_sensitive=False).convert(code, None, ctx))
        ctx.meta["wants_help"] = not {"-h", "--help"}.isdisjoint(args)
        if not args or args[0] not in (*COMMANDS, "--help", "-h", "--version"):
            args = ["explore", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """A command returns its exit status, or nothing for 0."""
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(130)
        except (InputError, OSError) as error:
            if _is_closed_pipe(error):
                # Status 1 would mean findings. Python flushes once more on its way out.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(141)
            cause = error.strerror if isinstance(error, OSError) and not error.filename else None
            tell(phrase("cli.error", message=cause or str(error)))
            ctx.exit(2)
        ctx.exit(status or 0)


def _take_language(args: list[str]) -> str:
    """`--lang` may stand anywhere before `--`, and must act before any help or error is worded."""
    for at, argument in enumerate(takewhile("--".__ne__, args)):
        name, has_value, code = argument.partition("=")
        if name == "--lang":
            del args[at]
            return code if has_value else args.pop(at) if at < len(args) else "?"
    return ""


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls it an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and os.name == "nt")


@click.group(
    "tracetui",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[PATH]... | COMMAND [ARGS]...",
)
@click.option("--lang", metavar="en|ru", expose_value=False, help="The language, for any command.")
@click.version_option(package_name="tracetui")
def main() -> None:
    """Explore exported LLM-agent dialogues: see which step went wrong, why, and what to change.

    `tracetui ./exports` opens the explorer on a folder and watches it. The other commands print.
    """
    send_warnings_to(tell)
    # Parsing makes many objects that die young and summaries live on: looking through them for cycles is mostly wasted.
    gc.set_threshold(10_000, 5, 10)
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would otherwise get the ANSI code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
