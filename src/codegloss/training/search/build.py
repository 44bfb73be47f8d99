"""Build the search encoder from a corpus."""

import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from codegloss.retrieval.encoder import GRAPH, TOKENIZER
from codegloss.runtime.folders import download
from codegloss.training.search.export import write_encoder
from codegloss.training.search.fit import fit
from codegloss.training.search.queries import read_items

BASE = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
EXAMPLES = 64_000
_BLEND = 0.4  # of the change that is kept; the base knows more English than the corpus teaches


def build_encoder(corpus: Path, out: Path, examples: int, seed: int) -> None:
    base = download(*BASE)
    network: Any = transformers.BertModel.from_pretrained(base, dtype=torch.float32, add_pooling_layer=False)
    before = {name: weight.clone() for name, weight in network.state_dict().items()}
    fit(network, Tokenizer.from_file(str(base / TOKENIZER)), read_items(corpus, "train"), examples, seed)
    weights = {name: before[name].lerp(weight, _BLEND).numpy() for name, weight in network.state_dict().items()}
    out.mkdir(parents=True, exist_ok=True)
    write_encoder(weights, network.config.num_hidden_layers, network.config.num_attention_heads, out / GRAPH)
    shutil.copyfile(base / TOKENIZER, out / TOKENIZER)
