"""From a draft's focuses to what stage 2 is told."""

from collections.abc import Sequence

from codegloss.source.words import content_words
from codegloss.summaries.context import Callee, Job
from codegloss.summaries.protocol import Evidence

MOST_LOOKUPS = 2


def focus_text(code: str, evidence: Sequence[Evidence]) -> str:
    """Return the union of the focuses, each piece once, in source order."""
    pieces, done = [], 0
    for start, end in sorted((each.span for each in evidence), key=lambda span: (span.start, -span.end)):
        if end > done:
            pieces.append(" ".join(code[max(start, done) : end].split()))
            done = end
    return " ".join(dict.fromkeys(filter(None, pieces)))


def calls_in_focus(job: Job, evidence: Sequence[Evidence]) -> list[Callee]:
    """Return the calls that matter most: those that hold a focus, or whose name shares words with one."""
    focus_words = set(content_words(focus_text(job.subject.code, evidence)))

    def weight(callee: Callee) -> float:
        call, words = callee.call, set(content_words(callee.call.name))
        on_name = sum(len(each.words) for each in evidence if each.span.start <= call.name_start < each.span.end)
        within = sum(len(each.words) for each in evidence if call.span.start <= each.span.start < call.span.end)
        return on_name + within + 2 * len(words & focus_words) / max(1, len(words))

    ranked = sorted((callee for callee in job.callees if weight(callee) >= 1), key=weight, reverse=True)
    distinct: dict[str, Callee] = {}
    for callee in ranked:
        distinct.setdefault(callee.signature, callee)
    return list(distinct.values())[:MOST_LOOKUPS]
