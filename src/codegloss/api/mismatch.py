"""Find comments that other code explains better than their own, as after copy and paste."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegloss.api.commenter import Commenter
from codegloss.comments.findings import MISMATCH, Finding
from codegloss.comments.suspects import Suspect

MIN_LEAD = 5.0  # in nats


def mismatch_findings(suspects: Sequence[Suspect], model: Commenter) -> Iterator[Finding]:
    pairs = [(function, suspect.sentence) for suspect in suspects for function in (suspect.function, *suspect.rivals)]
    scores = dict(zip(pairs, model.likelihoods(pairs), strict=True))
    found = []
    for suspect in suspects:
        rival = max(suspect.rivals, key=lambda rival: scores[rival, suspect.sentence])
        if scores[rival, suspect.sentence] - scores[suspect.function, suspect.sentence] >= MIN_LEAD:
            message = f'"{suspect.sentence}" fits `{rival.name}` (line {rival.line}) better than this function'
            found.append((suspect.function, Finding.about(suspect.function, MISMATCH, message, suspect.sentence)))
    ours = model.summaries([function for function, _ in found]) if found else ()
    for (_, finding), described in zip(found, ours, strict=True):
        message = f'{finding.message}; we would write "{described.summary}"'
        yield replace(finding, message=message, suggestion=described.summary)
