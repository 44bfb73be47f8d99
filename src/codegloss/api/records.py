"""The records that `summarize` and `predict` return."""

from dataclasses import dataclass, field
from typing import Any

from codegloss.source.function import Function, Position
from codegloss.summaries.protocol import Context, Lookup, Part
from codegloss.summaries.results import Result


@dataclass(frozen=True, slots=True)
class Focus:
    """A piece of code, and the words of the draft that rest on it."""

    words: tuple[str, ...]
    text: str
    start: Position
    end: Position  # exclusive


@dataclass(frozen=True, slots=True)
class Summary:
    path: str
    name: str
    line: int
    summary: str
    draft: str
    confidence: float
    focuses: tuple[Focus, ...]
    descriptions: dict[Part, str]  # of parameters, result and exceptions, if they were asked for
    prompt_tokens: int = field(repr=False)
    draft_tokens: int = field(repr=False)
    function: Function = field(repr=False)
    context: Context = field(repr=False)
    lookups: tuple[Lookup, ...] = field(repr=False)

    @classmethod
    def of(cls, function: Function, context: Context, result: Result) -> Summary:
        focuses = tuple(
            Focus(words, function.code[start:end], function.position(start), function.position(end))
            for words, (start, end) in result.evidence
        )
        return cls(
            path=function.path,
            name=function.name,
            line=function.line,
            summary=result.summary,
            draft=result.draft,
            confidence=result.confidence,
            focuses=focuses,
            descriptions=result.descriptions,
            prompt_tokens=result.prompt_tokens,
            draft_tokens=result.draft_tokens,
            function=function,
            context=context,
            lookups=tuple(result.lookups),
        )

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("path", "name", "line", "summary", "draft", "confidence")}
        focuses = [
            {"words": each.words, "text": each.text, "start": each.start, "end": each.end} for each in self.focuses
        ]
        described = [{"kind": kind, "name": name, "text": text} for (kind, name), text in self.descriptions.items()]
        return fields | {"focuses": focuses} | ({"descriptions": described} if described else {})
