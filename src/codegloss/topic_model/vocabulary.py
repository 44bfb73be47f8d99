"""Words are counted by their stems, and shown in their commonest form."""

from collections import Counter
from collections.abc import Iterable, Sequence

from codegloss.source.words import content_words, stem
from codegloss.topic_model.arrays import Sparse, incidence


def stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text) if len(word) > 1 and not word.isdigit()]


class Vocabulary:
    def __init__(self, known: Iterable[str]) -> None:
        self.stems = list(known)
        self.columns = {each: column for column, each in enumerate(self.stems)}

    @classmethod
    def shared_by(cls, groups: Iterable[Iterable[str]], least: int, most: int | None = None) -> Vocabulary:
        """Keep the stems that occur in at least `least` groups; of those, the `most` most widespread."""
        spread = Counter(each for group in groups for each in set(group))
        ranked = sorted(spread, key=lambda each: (-spread[each], each))
        return cls(each for each in ranked[:most] if spread[each] >= least)

    def __len__(self) -> int:
        return len(self.stems)

    def matrix(self, texts: Sequence[Iterable[str]]) -> Sparse:
        """Mark the known stems of each text."""
        columns = self.columns
        return incidence([[columns[each] for each in text if each in columns] for text in texts], len(self))


def commonest_forms(words: Iterable[str]) -> dict[str, str]:
    """Map each stem to the word that stands for it."""
    return {stem(word): word for word, _ in reversed(Counter(words).most_common())}
