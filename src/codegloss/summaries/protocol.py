"""What the two-stage method asks of a model, and what passes between them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from codegloss.errors import CodeglossError
from codegloss.settings import InterpreterName
from codegloss.source.excerpt import excerpt
from codegloss.source.function import Function, Span

CODE_BUDGET = 200  # tokens, roughly
Part = tuple[str, str]  # kind (param, returns, yields, raises) and name


class Neighbour(NamedTuple):
    """A similar function of the same project, and the first sentence of its comment."""

    name: str
    summary: str
    similarity: float
    path: str = ""
    line: int = 0

    @property
    def closeness(self) -> int:
        """The similarity as the one digit that a model is shown."""
        return min(9, int(self.similarity * 10))


class Context(NamedTuple):
    neighbours: tuple[Neighbour, ...] = ()
    class_purpose: str = ""
    module_purpose: str = ""


NO_CONTEXT = Context()


@dataclass(frozen=True, slots=True)
class Subject:
    """All that a model sees of a function. Interpreters make variants of it with `dataclasses.replace`."""

    function: Function  # a model must not read its `doc`
    name: str
    code: str  # `function.code`, with whatever is left out blanked
    context: Context

    @classmethod
    def of(cls, function: Function, context: Context = NO_CONTEXT, budget: int = CODE_BUDGET) -> Subject:
        return cls(function, function.name, excerpt(function, budget), context)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A model's answer, as it gave it."""

    subject: Subject
    text: str
    logprobs: Sequence[float] = ()
    complete: bool = True  # not ended by a token limit
    prompt_tokens: int = 0
    tokens: Sequence[int] = ()
    attended: Mapping[str, Span] = field(default_factory=dict)  # each meaningful word's most attended token of code


class Evidence(NamedTuple):
    """A span of a function's code, and the draft's words that rest on it."""

    words: tuple[str, ...]
    span: Span


class Lookup(NamedTuple):
    """A function that the code calls, and its comment or its own draft."""

    signature: str
    summary: str


class Hints(NamedTuple):
    """What stage 2 is told besides the code."""

    focus: str
    lookups: tuple[Lookup, ...] = ()
    spans: tuple[Span, ...] = ()  # of the focuses, in the function's code


class Summarizer(ABC):
    """A model that can summarize with and without focuses."""

    identity: str  # changes whenever its answers could
    batch_size = 8
    has_attention = False
    usual_interpreter: InterpreterName | None = None  # if none is asked for; otherwise attention, if there is any
    reads_context = True
    code_budget = CODE_BUDGET  # when it is given no context
    confidence_weights: Mapping[str, float] = {}

    @abstractmethod
    def draft(self, subjects: Sequence[Subject]) -> list[Sentence]: ...

    @abstractmethod
    def revise(self, drafts: Sequence[Sentence], hints: Sequence[Hints]) -> list[Sentence]: ...

    def trimmed(self, sentence: Sentence) -> Sentence:
        """Leave out what the model was unsure of, where the rest stands without it."""
        return sentence

    def redraft(self, draft: Sentence, mutants: Sequence[Subject]) -> list[str]:
        """Draft variants of one subject. An answer may stop once it holds all the draft's meaningful words."""
        return [sentence.text for sentence in self.draft(mutants)]

    def redraft_each(self, drafts: Sequence[Sentence], mutants: Sequence[Sequence[Subject]]) -> list[list[str]]:
        """The same for several subjects, whose variants a model may put in one batch."""
        return list(map(self.redraft, drafts, mutants, strict=True))

    def describe(self, parts: Sequence[tuple[Subject, Part]]) -> list[Sentence]:
        """Describe parameters, results and exceptions."""
        raise CodeglossError("this model cannot describe parameters")

    def likelihoods(self, pairs: Sequence[tuple[Subject, str]]) -> list[Sequence[float]]:
        """Return the log-probability of each token of a given summary."""
        raise CodeglossError("this model cannot score a given comment")

    def lanes(self, functions: int) -> int:
        """Get ready for so many functions, and return how many batches may run at once, each in its own thread."""
        return 1
