"""The black-box interpreter, ICSER's Algorithm 1: an expression is a focus if deleting it loses a word of the draft."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegloss.source.excerpt import squeeze
from codegloss.source.function import Span
from codegloss.source.parsing import expression_spans, parsed_member
from codegloss.source.syntax import blank
from codegloss.summaries.protocol import Evidence, Sentence, Subject, Summarizer
from codegloss.summaries.sentences import meaningful_words


class NeedsValidSyntax(Summarizer):
    """A summarizer that parses its input. Its mutants have a placeholder where the others' have nothing."""


def by_plain_deletion(model: Summarizer, drafts: Sequence[Sentence]) -> list[list[Evidence]]:
    """The algorithm as the paper gives it. It is the oracle for `by_deletion`."""
    variants = [mutants(draft.subject, isinstance(model, NeedsValidSyntax)) for draft in drafts]
    answers = iter(model.draft([mutant for each in variants for mutant in each.values()]))
    return [
        _evidence(draft, {span: next(answers).text for span in each})
        for draft, each in zip(drafts, variants, strict=True)
    ]


def by_deletion(model: Summarizer, drafts: Sequence[Sentence]) -> list[list[Evidence]]:
    """The same focuses, sooner: each distinct mutant runs once, and the model may take its own short cuts."""
    batches = (drafts[start : start + model.batch_size] for start in range(0, len(drafts), model.batch_size))
    return [evidence for batch in batches for evidence in _by_deletion_together(model, batch)]


def _by_deletion_together(model: Summarizer, drafts: Sequence[Sentence]) -> Iterator[list[Evidence]]:
    variants = [mutants(draft.subject, isinstance(model, NeedsValidSyntax)) for draft in drafts]
    distinct = [{squeeze(mutant.code): mutant for mutant in each.values()} for each in variants]
    texts = model.redraft_each(drafts, [list(each.values()) for each in distinct])
    for draft, its_variants, codes, its_texts in zip(drafts, variants, distinct, texts, strict=True):
        answers = dict(zip(codes, its_texts, strict=True))
        yield _evidence(draft, {span: answers[squeeze(mutant.code)] for span, mutant in its_variants.items()})


def mutants(subject: Subject, placeholders: bool = False) -> dict[Span, Subject]:
    """Return the subject without each of its expressions in turn, but for those that the model does not see anyway."""
    shown = (span for span in expression_spans(subject.function) if subject.code[span.start : span.end].strip(" \t\n…"))
    if not placeholders:
        return {span: replace(subject, code=blank(subject.code, [span])) for span in shown}
    replaced = {span: with_placeholders(subject, [span]) for span in shown}
    return {span: mutant for span, mutant in replaced.items() if mutant.code != subject.code}


def with_placeholders(subject: Subject, spans: Sequence[Span]) -> Subject:
    """Replace those spans that a name can stand for. One piece of a string written in several is not among them."""
    code, language = subject.code, subject.function.language
    faults = _faults(code, language)
    for span in spans:
        if _faults(changed := _with_placeholder(code, span), language) <= faults:
            code = changed
    return replace(subject, code=code)


def _with_placeholder(code: str, span: Span) -> str:
    """Put a one-letter name in an expression's place, and leave every other offset as it is."""
    before, old, after = code[: span.start], code[span.start : span.end], code[span.end :]
    name = " " * (before[-1:].isalnum() and len(old) > 1) + ("y" if old == "x" else "x")  # as in `return(a)`
    return before + name.ljust(len(old)) + after


def _faults(code: str, language: str) -> int:
    return len(list(parsed_member(code, language)[0].errors()))


def innermost(spans: Sequence[Span]) -> tuple[Span, ...]:
    """Drop the spans that matter only because they hold another."""
    return tuple(
        span
        for span in sorted(set(spans))
        if not any(other != span and span.start <= other.start and other.end <= span.end for other in spans)
    )


def _evidence(draft: Sentence, answers: dict[Span, str]) -> list[Evidence]:
    wanted = meaningful_words(draft.text)
    lost = ((span, wanted.keys() - meaningful_words(answer).keys()) for span, answer in answers.items())
    return [Evidence(tuple(word for word in wanted if word in words), span) for span, words in lost if words]
