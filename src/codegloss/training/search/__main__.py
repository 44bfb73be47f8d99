"""Build the search encoder: `python -m codegloss.training.search CORPUS OUT`."""

import logging
import shutil
from pathlib import Path
from typing import Annotated, Any

import torch
import transformers
import typer
from tokenizers import Tokenizer

from codegloss.retrieval.encoder import GRAPH, TOKENIZER
from codegloss.runtime.folders import download
from codegloss.training.search.export import write_encoder
from codegloss.training.search.fit import fit
from codegloss.training.search.queries import read_items

BASE = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def main(
    corpus: Path,
    out: Path,
    examples: Annotated[int, typer.Option(min=0, help="Queries to learn from.")] = 64_000,
    blend: Annotated[float, typer.Option(min=0, max=1, help="How much of the change to keep.")] = 0.7,
    seed: int = 0,
) -> None:
    base = download(*BASE)
    network: Any = transformers.BertModel.from_pretrained(base, dtype=torch.float32, add_pooling_layer=False)
    before = {name: weight.clone() for name, weight in network.state_dict().items()}
    if examples:
        fit(network, Tokenizer.from_file(str(base / TOKENIZER)), read_items(corpus, "train"), examples, seed)
    weights = {name: before[name].lerp(weight, blend).numpy() for name, weight in network.state_dict().items()}
    out.mkdir(parents=True, exist_ok=True)
    write_encoder(weights, network.config.num_hidden_layers, network.config.num_attention_heads, out / GRAPH)
    shutil.copyfile(base / TOKENIZER, out / TOKENIZER)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("codegloss").setLevel(logging.INFO)
    typer.run(main)
