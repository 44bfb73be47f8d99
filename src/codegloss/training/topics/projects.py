"""Projects read once, for all the predictors that learn from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from codegloss.source.function import Function
from codegloss.topic_model.features import Words, marked, words_of
from codegloss.topic_model.structure import Structure
from codegloss.topic_model.vocabulary import Vocabulary
from codegloss.training.pairs import decode, read_projects
from codegloss.training.topics.recursive import Code


@dataclass(frozen=True)
class Project:
    functions: list[Function]
    words: list[Words]
    structure: Structure

    @classmethod
    def of(cls, functions: list[Function]) -> Project:
        return cls(functions, list(map(words_of, functions)), Structure.of(functions))

    def code(self, vocabulary: Vocabulary) -> Code:
        return Code(marked(self.words, vocabulary), self.structure)


def corpus_functions(corpus: Path, split: str) -> Iterator[list[Function]]:
    """Yield each project's functions."""
    return ([pair.function for pair in decode(rows)] for rows in read_projects(corpus, split))


def all_stems(words: Iterable[Words]) -> Iterator[str]:
    return chain.from_iterable(chain.from_iterable(words))
