"""What `write` and `check` ask of a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from codegloss.settings import Settings
from codegloss.source.function import Function


class Described(Protocol):
    @property
    def summary(self) -> str: ...

    @property
    def confidence(self) -> float: ...

    @property
    def descriptions(self) -> Mapping[tuple[str, str], str]: ...


class Commenter(Protocol):
    def summaries(self, functions: Sequence[Function], sections: bool = False) -> Iterable[Described]:
        """Summarize the functions, in order."""

    def likelihoods(self, pairs: Sequence[tuple[Function, str]]) -> Iterable[float]:
        """Return the log-probability of each sentence, given its function's code."""


OpenCommenter = Callable[[], Commenter]  # called only once a model is needed


def session_opener(settings: Settings, paths: Sequence[str | Path]) -> OpenCommenter:
    def open_session() -> Commenter:
        from codegloss.api.session import Session  # slow to import

        return Session(settings, paths)

    return open_session
