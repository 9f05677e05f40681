"""`--ask`, which `explain` and `prompt` share."""

from collections.abc import Iterable

import click

from tracetui.cli.messages import tell
from tracetui.locale import phrase
from tracetui.model import Config, Dialogue
from tracetui.model.files import InputError
from tracetui.report.brief import Brief
from tracetui.report.json_lines import print_json
from tracetui.report.terminal import print_indented, say, styled

ask_option = click.option("--ask", is_flag=True, help="Send the brief to the model at TRACETUI_MODEL_URL.")


def ask_and_print(brief: Brief, as_json: bool, dialogues: Iterable[tuple[Dialogue, Config]] = ()) -> None:
    """Neither the answer nor its lack changes the exit status."""
    from tracetui.assistant.consult import consult
    from tracetui.assistant.endpoint import Endpoint

    try:
        endpoint = Endpoint.from_environment()
        tell(phrase("ask.sending", host=endpoint.host, model=endpoint.model))
        answer = consult(endpoint, brief, dialogues)
    except InputError as error:
        tell(phrase("ask.failed", cause=error.cause))
        return
    if as_json:
        tell(answer.heading)
        for each in answer.opinions:
            where = {"step": each.step or None, "lines": each.lines, "quotes": list(map(str, each.quotes))}
            print_json({"opinion_of": answer.model, "reason": each.reason, **where})
        for draft in answer.drafts:
            counts = {"applied": draft.applied, "flagged": draft.flagged}
            print_json({"opinion_of": answer.model, "policy": draft.section, **counts})
        return
    say(styled(str(answer.heading), bold=True))
    for kind, text in answer.paragraphs():
        if kind == "title":
            say("\n" + styled(text, "magenta", bold=True))
        else:
            print_indented(text, "  ", "cyan" if kind == "code" else None, dim=kind == "quote")
