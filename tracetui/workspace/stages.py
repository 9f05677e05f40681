"""What is done with a dialogue once it is indexed. The index runs the stages that it is given, and knows none of them.

Each imports its own machinery, for which the first screen must not wait.
"""

import logging
from collections import Counter
from dataclasses import replace

from tracetui.analysis.summary.cast import cast_of
from tracetui.locale import phrase
from tracetui.model import Dialogue, fleeting
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.problem import Problem


def diagnose(summary: DialogueSummary, dialogue: Dialogue, setup: Setup) -> DialogueSummary:
    from tracetui import rules

    findings, policies, empty_calls = rules.examine(dialogue, setup.config)
    empties = Counter(call.name for call in empty_calls)
    tools = tuple(use._replace(empties=empties[use.name]) for use in summary.tools)
    config = setup.config
    has_names = config.prompts or config.tables or config.tools or config.expected_calls or config.policies
    cast = cast_of(dialogue) if has_names else None
    summary = summary._replace(findings=findings, tools=tools, policies=policies, cast=cast)
    return _ready_to_compare(summary, dialogue, setup)


def mask(summary: DialogueSummary, dialogue: Dialogue, setup: Setup) -> DialogueSummary:
    """What a command prints gets shared, while the explorer shows users their own traces."""
    if summary.findings:
        return mask_always(summary, dialogue, setup)
    if (trial := summary.trial) and trial.is_named and trial.actions:  # it is likely to be quoted by a comparison
        return summary._replace(may_hold_secrets=mask_always(summary, dialogue, setup).may_hold_secrets)
    return summary


def mask_always(summary: DialogueSummary, dialogue: Dialogue, _: Setup) -> DialogueSummary:
    from tracetui.text.masking import Masker

    masker = Masker.of([dialogue])
    title, customer, findings = masker.record((summary.title, summary.customer, summary.findings))
    return summary._replace(title=title, customer=customer, findings=findings, may_hold_secrets=masker.knows_secrets)


def judge(summary: DialogueSummary, dialogue: Dialogue, setup: Setup) -> DialogueSummary:
    if not setup.cases:
        return summary
    from tracetui.workspace.suites.folder_cases import verdict_on

    verdict = verdict_on(replace(dialogue, source=summary.path), setup, summary.cases)
    return summary._replace(verdict=verdict, lacks_case=verdict is None)


def check_cases(setup: Setup) -> list[Problem]:
    """The cases that `judge` cannot use."""
    from tracetui.workspace.suites.folder_cases import case_problems

    return case_problems(setup)


def _ready_to_compare(summary: DialogueSummary, dialogue: Dialogue, setup: Setup) -> DialogueSummary:
    from tracetui.analysis.summary.run_labels import stated_outcome, stated_settings
    from tracetui.workspace.trials.digest import trial_of

    try:
        cases = []
        if setup.cases:
            from tracetui.workspace.suites.folder_cases import cases_of

            cases = cases_of(replace(dialogue, source=summary.path), setup)
            summary = summary._replace(cases=tuple(case.id for case in cases))
        trial = trial_of(dialogue, setup.config, cases, summary.findings)
    except Exception as error:  # it costs this comparison alone
        trial, cause = None, phrase("trial.left-out", cause=str(error) or repr(error))
        fleeting.note()
        logging.getLogger(__name__).warning("%s", Problem(summary.path, cause))
    summary = summary.with_trial(trial)
    return summary._replace(stated_outcome=stated_outcome(dialogue.meta), settings=stated_settings(dialogue))
