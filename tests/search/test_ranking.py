"""The two rankings, against independent computations."""

import math
import random
import shutil

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

from codegloss.retrieval.encoder import GRAPH, TOKENIZER, Encoder
from codegloss.retrieval.lexical import Lexical, bag_of
from codegloss.retrieval.passages import Passage
from codegloss.runtime.folders import download
from codegloss.source.function import Function
from codegloss.training.search.build import BASE
from codegloss.training.search.export import write_encoder
from codegloss.training.search.fit import Pooled, fit
from codegloss.training.search.queries import Item

WORDS = ["cat", "dog", "fox", "hen", "owl", "pig", "rat", "yak"]


def test_lexical_scores_are_bm25s():
    chance = random.Random(0)
    texts = [chance.choices(WORDS[:-1], k=chance.randint(1, 30)) for _ in range(40)]
    index = Lexical([bag_of(Function("a.py", "python", "_", 1, " ".join(text))) for text in texts])
    average = np.mean([len(text) + 1 for text in texts])  # the name is a term too
    idf = {word: math.log(1 + (40 - (n := sum(word in text for text in texts)) + 0.5) / (n + 0.5)) for word in WORDS}

    def bm25(text, word):
        return idf[word] * text.count(word) / (text.count(word) + 1.5 * (0.25 + 0.75 * (len(text) + 1) / average))

    expected = [(bm25(text, "cat") + bm25(text, "owl")) / (idf["cat"] + idf["owl"] + idf["yak"]) for text in texts]
    assert index.scores("the cats, an owl and a yak in Python") == pytest.approx(expected, rel=1e-5)


def test_training_learns_and_the_export_keeps_it(tmp_path):
    base = download(*BASE)
    network = transformers.BertModel.from_pretrained(base, dtype=torch.float32, add_pooling_layer=False)
    tokenizer = Tokenizer.from_file(str(base / TOKENIZER))
    things = ["table", "river", "cloud", "piano"]
    items = [Item(Passage(word, "", "", ""), thing, "", "python") for word, thing in zip(WORDS, things, strict=False)]
    fit(network, tokenizer, [items], examples=40 * 64, seed=0)
    write_encoder({name: each.numpy() for name, each in network.state_dict().items()}, 6, 12, tmp_path / GRAPH)
    shutil.copy(base / TOKENIZER, tmp_path)
    encode = Encoder(tmp_path)
    scores = np.array(list(map(encode, things))) @ np.array([encode(item.passage.text) for item in items]).T
    assert list(scores.argmax(axis=1)) == [0, 1, 2, 3]
    tokens = torch.tensor([tokenizer.encode(text := "read the lines of a compressed file").ids])
    assert Pooled(network)(tokens, tokens > 0)[0].detach().numpy() @ encode(text) > 0.98
