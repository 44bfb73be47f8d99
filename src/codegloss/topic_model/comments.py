"""Topics of doc comments.

One sentence is too short for LDA, so the comments of neighbouring functions are pooled, as is done for tweets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from codegloss.comments.prose import summary_of
from codegloss.source.function import Function
from codegloss.source.words import content_words, stem
from codegloss.topic_model import lda
from codegloss.topic_model.arrays import Matrix, Sparse, one_hot, shares
from codegloss.topic_model.vocabulary import Vocabulary, commonest_forms

WORDS_SHOWN = 10
# Comments in a pool. One project has too few for large pools: they make its topics less coherent.
PROJECT_POOL, CORPUS_POOL = 2, 16

# These say that something is a comment, not what it is about.
_FILLER_LIST = """
return get set given specified whether true false none null use used using method function called call create new
make value object instance self param helper internal also may must will would one two etc see like via within without
based current provided corresponding associated whose otherwise either need want instead already another way take
e.g i.e just actually appropriate particular possible necessary passed containing represent implement implementation
override constructor construct initialize check determine indicate retrieve obtain perform provide give describe
convenience utility getter setter specific simple default add first something currently could always still even well
keep ask known unless cannot inside explicit explicitly remaining across best entire whole fully correct carries
considered automatically many holds since kind never different additional around back else non including exactly present
following made allows yet real every per directly supplied according suitable usually various existing ensure required
available support single multiple information nothing leaves supported ctor becomes org com www apache generic look
"""
_FILLER = frozenset(map(stem, _FILLER_LIST.split()))


def comment_words(function: Function) -> list[str]:
    """Return the telling words of a function's first sentence of comment."""
    words = content_words(summary_of(function.doc or "", function.language))
    return [word for word in words if len(word) > 2 and word.isalpha() and stem(word) not in _FILLER]


@dataclass(frozen=True)
class Comments:
    words: list[list[str]]  # of each function
    pools: Sparse  # function by pool

    @classmethod
    def of(cls, functions: Sequence[Function], pool: int = PROJECT_POOL) -> Comments:
        words = list(map(comment_words, functions))
        pools: list[int] = []
        for _, rows in groupby(range(len(functions)), lambda row: functions[row].path):
            first = pools[-1] + 1 if pools else 0
            documented = np.cumsum([bool(words[row]) for row in rows])
            pools += (first + (documented - 1).clip(0) // pool).tolist()
        return cls(words, one_hot(np.array(pools, np.intp), pools[-1] + 1 if pools else 0))

    def stems(self) -> list[list[str]]:
        return [list(map(stem, words)) for words in self.words]

    def pooled(self, marks: Sparse) -> Sparse:
        return (self.pools.T @ marks).tocsr().sign()


@dataclass(frozen=True)
class CommentTopics:
    vocabulary: Vocabulary
    counts: Matrix  # stem by topic
    words: list[tuple[str, ...]]  # that name each topic

    @classmethod
    def learn(cls, comments: Comments, vocabulary: Vocabulary, count: int, rounds: int = 150) -> CommentTopics:
        counts = lda.learn(comments.pooled(vocabulary.matrix(comments.stems())), count, rounds)
        counts = counts[:, np.argsort(-counts.sum(axis=0), kind="stable")]
        forms = commonest_forms(chain.from_iterable(comments.words))
        # A word names a topic if it is both common in it and particular to it.
        best = np.argsort(-counts * np.sqrt(shares(counts)), axis=0, kind="stable")[:WORDS_SHOWN].T
        return cls(vocabulary, counts, [tuple(forms[vocabulary.stems[row]] for row in rows) for rows in best])

    def targets(self, comments: Comments) -> Matrix:
        """Return the share of each comment's words in each topic; zeros if none is known.

        The pool only settles which sense a word has.
        """
        marks, likelihood = self.vocabulary.matrix(comments.stems()), lda.likelihoods(self.counts)
        mixtures = comments.pools @ lda.infer(comments.pooled(marks), likelihood)
        counts = lda.assigned(marks, likelihood, mixtures)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(1e-9), np.float32)
