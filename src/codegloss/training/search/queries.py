"""Make search queries out of what authors wrote: comments and names, roughened the way people type."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from codegloss.retrieval.passages import Passage
from codegloss.source.words import STOP_WORDS, split_words
from codegloss.training.pairs import Pair, decode, read_projects

_OPENINGS = ("", "", "", "", "how to", "how do i", "function to", "code for")
_LONGEST_RUN = 16  # of functions from one project in a batch: they are the hard negatives


class Item(NamedTuple):
    passage: Passage
    summary: str
    result: str  # the description of what it returns, if there is one
    language: str

    @classmethod
    def of(cls, pair: Pair) -> Item:
        passage = Passage.of(pair.function)
        doc = " ".join([passage.doc, *(f"{name}: {text}" for _, name, text in pair.descriptions[:2])])
        result = next((text for kind, _, text in pair.descriptions if kind == "returns"), "")
        return cls(passage._replace(doc=doc), pair.summary, result, pair.function.language)


def read_items(corpus: Path, split: str) -> list[list[Item]]:
    """Return each project's functions, no two with the same summary."""
    projects = ({pair.summary: pair for pair in decode(rows) if pair.summary} for rows in read_projects(corpus, split))
    return [list(map(Item.of, project.values())) for project in projects]


def batches(projects: Sequence[Sequence[Item]], size: int, chance: random.Random) -> Iterator[list[tuple[str, str]]]:
    """Yield queries without end, each with the text that it should find."""
    runs = [each[start : start + _LONGEST_RUN] for each in projects for start in range(0, len(each), _LONGEST_RUN)]
    while runs:
        chance.shuffle(runs)
        items = [item for run in runs for item in run]
        for start in range(0, len(items), size):
            yield [query_for(item, chance) for item in items[start : start + size]]


def query_for(item: Item, chance: random.Random) -> tuple[str, str]:
    """Mostly hide the part that the query is made from, so that matching letters is not enough."""
    passage, draw = item.passage, chance.random()
    if draw < 0.25 and len(passage.name.split()) > 1:
        words, passage = passage.name, passage._replace(name=chance.choice(["", chance.choice(passage.name.split())]))
    elif draw > 0.85:
        words = item.result if len(item.result.split()) > 3 else f"{item.summary} {passage.name}"
        passage = passage._replace(doc=item.summary)
        words = " ".join(word for word in split_words(words) if chance.random() < 0.6) or words
    else:
        words, passage = item.summary, passage._replace(doc="")
    return _typed(split_words(words), item.language, chance), passage.text


def _typed(words: list[str], language: str, chance: random.Random) -> str:
    if chance.random() < 0.5:
        words = [word for word in words if word not in STOP_WORDS or chance.random() < 0.4][: chance.randint(5, 10)]
    words = [chance.choice(_OPENINGS), *words]
    if chance.random() < 0.3:
        words = chance.choice([[language, *words], [*words, language], [*words, "in", language]])
    return " ".join(filter(None, words))
