"""Words to numbers and back."""

from collections import Counter
from collections.abc import Iterable, Sequence

PAD, END, UNKNOWN, START, SEPARATOR = range(5)
_SPECIAL = ("<pad>", "<end>", "<unknown>", "<start>", "<focus>")


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words) if number >= len(_SPECIAL)}

    @classmethod
    def of(cls, words: Iterable[str], size: int) -> Vocabulary:
        """Leave out words seen once, so that training meets the unknown word too."""
        common = Counter(words).most_common(size)
        return cls([*_SPECIAL, *(word for word, count in common if count > 1)])

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def numbers(self, words: Iterable[str]) -> tuple[int, ...]:
        return tuple(self._numbers.get(word, UNKNOWN) for word in words)
