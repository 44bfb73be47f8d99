"""Find comments that other code explains better than their own, as after copy and paste."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegloss.api.commenter import Commenter
from codegloss.comments.findings import MISMATCH, Finding
from codegloss.comments.suspects import Suspect
from codegloss.source.function import Function

MIN_EVIDENCE = 1.6  # one or two sound comments in a hundred reach it


def mismatch_findings(suspects: Sequence[Suspect], model: Commenter) -> Iterator[Finding]:
    pairs = [(code, each.sentence) for each in suspects for code in (each.function, each.rival, _blank(each.function))]
    scores, found = iter(model.likelihoods(pairs)), []
    for suspect, own, rival, blank in zip(suspects, scores, scores, scores, strict=True):
        if _evidence(suspect, rival - own, blank - own) >= MIN_EVIDENCE:
            better = f"`{suspect.rival.name}` (line {suspect.rival.line})" if rival > max(own, blank) else "other code"
            found.append((suspect, f'"{suspect.sentence}" seems to describe {better}'))
    ours = model.summaries([suspect.function for suspect, _ in found]) if found else ()
    for (suspect, doubt), described in zip(found, ours, strict=True):
        message = f'{doubt}; we would write "{described.summary}"'
        finding = Finding.about(suspect.function, MISMATCH, message, suspect.sentence)
        yield replace(finding, suggestion=described.summary)


def _evidence(suspect: Suspect, rival_lead: float, blank_lead: float) -> float:
    """Weigh how much likelier (in nats) the sentence is under other code, and under none, than under its own.

    The first three weights come from a logistic regression on planted comments. A verbatim copy gets less than its
    fitted weight, so that a comment that was moved rather than copied is still found.
    """
    return 0.16 * rival_lead + 0.11 * blank_lead + 0.66 * min(suspect.doubt, 6) + 1.0 * suspect.is_copy


def _blank(function: Function) -> Function:
    return Function(function.path, function.language, "f", function.line, code="")
