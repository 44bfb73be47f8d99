"""What project context is worth: BLEU as more of the other functions are documented, beside copying a comment.

python benchmarks/context.py DATA.jsonl.gz...
"""

import argparse
import random
from dataclasses import replace
from statistics import mean

from codegloss.api.predict import predictions, read_entries
from codegloss.api.session import Session
from codegloss.evaluation.datasets import read_rows
from codegloss.evaluation.metrics import smoothed_bleu
from codegloss.settings import Settings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--model", default="default")
    parser.add_argument("--percents", type=int, nargs="+", default=[100, 50, 10, 0])
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()

    for percent in arguments.percents:
        for path in arguments.data:
            chance, references = random.Random(0), [row.reference for row in read_rows(path)]
            entries = [
                (repository, function if chance.random() * 100 < percent else replace(function, doc=None))
                for repository, function in read_entries(path)
            ]
            summaries = list(
                predictions(Session(Settings.load(model=arguments.model, threads=arguments.threads)), entries)
            )
            nearest = [each.context.neighbours[0].summary if each.context.neighbours else "" for each in summaries]
            texts = {
                "revised": [each.summary for each in summaries],
                "draft": [each.draft for each in summaries],
                "copy": nearest,
            }
            scores = {name: list(map(smoothed_bleu, references, column, strict=True)) for name, column in texts.items()}
            ranked = [
                score
                for _, score in sorted(
                    zip(summaries, scores["revised"], strict=True), key=lambda pair: pair[0].confidence
                )
            ]
            quarter = len(ranked) // 4
            scores |= {"most confident quarter": ranked[-quarter:], "least": ranked[:quarter]}
            print(
                f"{path}, {percent}% documented:",
                *(f"{name} {mean(each):.2f}," for name, each in scores.items()),
                flush=True,
            )


if __name__ == "__main__":
    main()
