"""8 bits against full precision: the divergence of each next-token distribution along a summary, and BLEU.

python benchmarks/precision.py DATA.jsonl.gz...
"""

import argparse

import numpy as np

from codegloss.api.predict import predictions, read_entries
from codegloss.api.session import Session
from codegloss.evaluation.datasets import read_rows
from codegloss.evaluation.metrics import smoothed_bleu
from codegloss.evaluation.statistics import paired
from codegloss.runtime.decoder import Feed
from codegloss.runtime.folders import ModelFolder
from codegloss.settings import Settings
from codegloss.summaries.local import LocalModel
from codegloss.summaries.protocol import Subject


def distributions(model, drafts):
    slots, rows = model.engine.slots, []
    for draft in drafts:
        prompt = model.prompts.prefix(draft.subject).tokens + model.prompts.draft_cue(draft.subject)
        slots.keep(0, 0, 0)
        rows.append(slots.advance([Feed(0, [*prompt, *draft.tokens[:-1]], len(draft.tokens))])[0].copy())
    return np.concatenate(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--model", default="default")
    parser.add_argument("--divergence-rows", type=int, default=100)
    parser.add_argument("--divergence-only", action="store_true")
    arguments = parser.parse_args()

    entries = [entry for path in arguments.data for entry in read_entries(path)]
    settings, folder = Settings(context=False), ModelFolder.find(arguments.model)
    exact, rounded = LocalModel(folder, settings.threads, "float32"), LocalModel(folder, settings.threads)
    sample = entries[:: max(1, len(entries) // arguments.divergence_rows)]
    drafts = exact.draft([Subject.of(function) for _, function in sample])
    wanted, got = distributions(exact, drafts), distributions(rounded, drafts)
    print(
        f"mean KL divergence over {len(got)} tokens: {(np.exp(wanted) * (wanted - got)).sum(1).mean():.4f}", flush=True
    )
    if arguments.divergence_only:
        return

    references = [row.reference for path in arguments.data for row in read_rows(path)]
    scores = [
        list(
            map(
                smoothed_bleu,
                references,
                (each.summary for each in predictions(Session(settings, model=model), entries)),
                strict=True,
            )
        )
        for model in (rounded, exact)
    ]
    print(f"smoothed BLEU: 8 bits {np.mean(scores[0]):.2f}, float32 {np.mean(scores[1]):.2f}; {paired(*scores)}")


if __name__ == "__main__":
    main()
