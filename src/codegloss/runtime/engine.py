"""What a summarizer needs from a language model, whichever library runs it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from codegloss.runtime.shape import Matrix

Head = tuple[int, int]  # layer, head
MAX_NEW_TOKENS = 48


class Decoding(NamedTuple):
    """Greedy decoding, up to the stop token."""

    stop: int
    full_stop: int
    full_stop_penalty: float = 0.0  # in nats; greedy decoding otherwise ends sentences too early


class Request(NamedTuple):
    prompt: Sequence[int]
    guess: Sequence[int] = ()  # a likely answer, checked in one pass; it never changes the result
    forced: bool = False  # take the guess as the answer, to learn its probability
    enough: Callable[[Sequence[int]], bool] | None = None  # may end the answer early
    heads: Sequence[Head] = ()  # whose attention to report


class Completion(NamedTuple):
    tokens: list[int]  # with the stop token, if it came
    logprobs: list[float]
    attention: Matrix | None = None  # [tokens, heads, prompt]: where each head looked while choosing each token


class Engine(Protocol):
    def complete(self, requests: Sequence[Request]) -> list[Completion]: ...
