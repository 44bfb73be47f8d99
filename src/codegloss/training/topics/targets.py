"""What the predictors learn: each comment's distribution over topics."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import Stemmer
from gensim.corpora import Dictionary
from gensim.models import LdaModel, TfidfModel

from codegloss.source.function import Function
from codegloss.source.words import STOP_WORDS
from codegloss.topic_model import lda
from codegloss.topic_model.arrays import Matrix, shares
from codegloss.topic_model.comments import WORDS_SHOWN, Comments, CommentTopics
from codegloss.topic_model.vocabulary import Vocabulary

_PASSES = 20
_PORTER = Stemmer.Stemmer("porter")


def first_paragraph(function: Function) -> str:
    return " ".join(re.split(r"\n\s*\n", (function.doc or "").strip(), maxsplit=1)[0].split())


def paper_stems(text: str) -> list[str]:
    words = re.findall(r"[a-z][a-z0-9_]+", text.lower())
    return list(_PORTER.stemWords([word for word in words if word not in STOP_WORDS]))


class PaperTopics:
    """First paragraph, stems, no word seen once, tf-idf, LDA: all with gensim, and on training comments only."""

    def __init__(self, training: Sequence[Function], count: int, seed: int) -> None:
        texts = [paper_stems(first_paragraph(function)) for function in training]
        seen = Counter(chain.from_iterable(texts))
        self._dictionary = Dictionary([[word for word in text if seen[word] > 1] for text in texts])
        self._tfidf = TfidfModel(list(map(self._dictionary.doc2bow, texts)))
        self._lda = LdaModel(self._bags(texts), count, self._dictionary, passes=_PASSES, random_state=seed)
        self._seed = seed
        self.words = [tuple(word for word, _ in self._lda.show_topic(topic, WORDS_SHOWN)) for topic in range(count)]
        self.stems = self.words

    def of_comments(self, functions: Sequence[Function]) -> Matrix:
        """Return whole distributions; gensim's usual call would drop the small weights."""
        self._lda.random_state = np.random.RandomState(self._seed)
        texts = [paper_stems(first_paragraph(function)) for function in functions]
        return shares(self._lda.inference(self._bags(texts))[0])

    def _bags(self, texts: Sequence[list[str]]) -> list[list[tuple[int, float]]]:
        return [self._tfidf[self._dictionary.doc2bow(text)] for text in texts]


class CleanTopics:
    """The topics that `--fit` would learn: first sentence, no markup or filler, neighbours pooled.

    Each target still comes from one comment alone, so that no training comment is part of a test target.
    """

    def __init__(self, training: Sequence[Function], count: int) -> None:
        comments = Comments.of(training)
        self._topics = CommentTopics.learn(comments, Vocabulary.shared_by(comments.stems(), 2), count)
        self.words = self._topics.words
        self.stems = [tuple(_PORTER.stemWords(words)) for words in self.words]

    def of_comments(self, functions: Sequence[Function]) -> Matrix:
        marks = self._topics.vocabulary.matrix(Comments.of(functions).stems())
        return lda.infer(marks, lda.likelihoods(self._topics.counts))
