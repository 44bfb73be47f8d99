"""Latent Dirichlet allocation by collapsed variational inference (CVB0; Asuncion et al., 2009).

All documents are updated at once as arrays, which is what lets `--fit` answer in seconds.
"""

import numpy as np

from codegloss.topic_model.arrays import Matrix, Sparse, one_hot, shares

TOPIC_PRIOR, WORD_PRIOR = 0.1, 0.02
_BLOCK = 2048  # words at a time, to stay in the processor's cache


def learn(documents: Sparse, count: int, rounds: int, seed: int = 0) -> Matrix:
    """Return how often each word (a row) is given to each topic, from documents as sets of words."""
    in_document, word = documents.nonzero()
    by_document, by_word = one_hot(in_document, documents.shape[0]).T, one_hot(word, documents.shape[1]).T
    beliefs = shares(np.random.default_rng(seed).random((len(word), count), np.float32) ** 8)
    for _ in range(rounds):
        word_counts, document_counts = by_word @ beliefs + WORD_PRIOR, by_document @ beliefs + TOPIC_PRIOR
        rarity = 1 / word_counts.sum(axis=0)
        for start in range(0, len(word), _BLOCK):
            block = slice(start, start + _BLOCK)
            own = beliefs[block]  # a word does not vote for itself
            new = (word_counts[word[block]] - own) * (document_counts[in_document[block]] - own) * rarity
            beliefs[block] = new / new.sum(axis=1, keepdims=True)
    return np.asarray(by_word @ beliefs, np.float32)


def likelihoods(counts: Matrix) -> Matrix:
    """Turn the counts from `learn` into each word's probability under each topic."""
    return np.ascontiguousarray(shares(counts.T + WORD_PRIOR).T)


def infer(documents: Sparse, likelihood: Matrix, rounds: int = 20) -> Matrix:
    """Return each document's mixture of topics."""
    mixtures = shares(np.ones((documents.shape[0], likelihood.shape[1])))
    for _ in range(rounds):
        mixtures = shares(assigned(documents, likelihood, mixtures) + TOPIC_PRIOR)
    return mixtures


def assigned(documents: Sparse, likelihood: Matrix, mixtures: Matrix) -> Matrix:
    """Return how many of each document's words belong to each topic, given a mixture for each document."""
    in_document, word = documents.nonzero()
    surprise = documents.copy()
    for start in range(0, len(word), _BLOCK):
        block = slice(start, start + _BLOCK)
        surprise.data[block] = 1 / np.einsum("ij,ij->i", mixtures[in_document[block]], likelihood[word[block]])
    return np.asarray(mixtures * (surprise @ likelihood), np.float32)
