"""Both stages for one model, language and seed. What is finished stays in a folder and is not done again."""

import copy
import json
import random
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate.utils import gather_object

from codegloss.research.folder import network_class, open_folder, save_folder
from codegloss.research.network import Example, Network
from codegloss.research.summarizer import ResearchModel
from codegloss.research.tree import tree_of
from codegloss.runtime.folders import RESEARCH_CARD
from codegloss.source.function import Span
from codegloss.storage import whole_or_not_at_all
from codegloss.summaries.method import INTERPRETERS
from codegloss.summaries.protocol import Hints, Sentence
from codegloss.training.icser.loop import fit, processes
from codegloss.training.icser.plan import Arm, Group
from codegloss.training.icser.splits import Sample, Splits


class Focuses(NamedTuple):
    spans: list[list[Span]]  # for each sample
    seconds: float  # that drafting and interpreting took


class Stages:
    def __init__(self, group: Group, splits: Splits, folder: Path) -> None:
        self.group, self.folder, self.processes = group, folder, processes()
        self.splits = splits._replace(train=splits.train[: group.sizes.most_functions or None])
        folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def drafter(self) -> ResearchModel:
        if (self.folder / "draft" / RESEARCH_CARD).exists():
            return open_folder(self.folder / "draft")
        torch.manual_seed(self.group.seed)
        train, sizes = self.splits.train, self.group.sizes
        trees, summaries = [tree_of(each.subject) for each in train], [each.summary for each in train]
        network = network_class(self.group.model).untrained(sizes, trees, summaries)
        del trees
        self._fit(network, "draft", "train", sizes.epochs)
        return self._saved(ResearchModel(network), "draft")

    def model(self, arm: Arm) -> ResearchModel:
        """Return an arm's model. Every arm's stage 2 starts from the same weights and sees the same batches."""
        if arm == "draft":
            return self.drafter
        if (self.folder / arm / RESEARCH_CARD).exists():
            return open_folder(self.folder / arm)
        network = copy.deepcopy(self.drafter.drafter)
        network.sizes = replace(network.sizes, rate=network.sizes.rate * network.sizes.stage2_share)
        self._fit(network, arm, "stage2", self.group.sizes.stage2_epochs)
        if arm == "extra-training":
            return self._saved(ResearchModel(network), arm)
        return self._saved(
            ResearchModel(self.drafter.drafter, network, "deletion" if arm == "deletion" else "attention"), arm
        )

    def predictions(self, model: ResearchModel, arm: Arm, part: str) -> list[str]:
        subjects = [sample.subject for sample in getattr(self.splits, part)]
        if not (focuses := self.focuses(arm, part)):
            return [sentence.text for sentence in model.draft(subjects)]
        hints = [Hints("", spans=tuple(spans)) for spans in focuses.spans]
        return [sentence.text for sentence in model.revise([Sentence(each, "") for each in subjects], hints)]

    def focuses(self, arm: Arm, part: str) -> Focuses | None:
        """Return the focuses of the stage-1 model's own drafts. The references play no part in them."""
        samples: list[Sample] = getattr(self.splits, part)
        if arm == "random" and (attended := self.focuses("attention", part)):
            chance = random.Random(f"{self.group.seed} {part}")
            return Focuses([_random_spans(*each, chance) for each in zip(samples, attended.spans, strict=True)], 0)
        if not (interpret := INTERPRETERS.get(arm)):
            return None
        file, model = self.folder / f"{arm}-{part}.json", self.drafter
        if not file.exists():
            started, found = time.perf_counter(), list[list[Span]]()
            with self.processes.split_between_processes(samples) as share:
                for start in range(0, len(share), 1024):
                    drafts = model.draft([sample.subject for sample in share[start : start + 1024]])
                    found += ([each.span for each in evidence] for evidence in interpret(model, drafts))
            self.write(file, Focuses(gather_object(found), time.perf_counter() - started))
        spans, seconds = json.loads(file.read_text())
        return Focuses([[Span(*span) for span in each] for each in spans], seconds)

    def write(self, file: Path, value: Any) -> None:
        if self.processes.is_main_process:
            write_json(file, value)
        self.processes.wait_for_everyone()

    def _fit(self, network: Network, arm: Arm, part: str, epochs: int) -> None:
        examples, held_out = (self._examples(network, arm, each) for each in (part, "validation"))
        losses = fit(
            network, examples, held_out, epochs, self.group.seed, self.folder / f"{arm}.pt", f"{self.group.name} {arm}"
        )
        self.write(self.folder / f"{arm}-losses.json", losses)

    def _examples(self, network: Network, arm: Arm, part: str) -> list[Example]:
        samples, focuses, examples = getattr(self.splits, part), self.focuses(arm, part), []
        for row, sample in enumerate(samples):
            source = network.read(tree_of(sample.subject), focuses.spans[row] if focuses else None)
            examples.append(Example(source, network.target(sample.summary, source)))
        return examples

    def _saved(self, model: ResearchModel, arm: Arm) -> ResearchModel:
        if self.processes.is_main_process:
            save_folder(model, self.group.model, self.folder / arm)
            (self.folder / f"{arm}.pt").unlink(missing_ok=True)
        self.processes.wait_for_everyone()
        return model


def write_json(file: Path, value: Any) -> None:
    with whole_or_not_at_all(file) as draft:
        draft.write_text(json.dumps(value) + "\n")


def _random_spans(sample: Sample, attended: Sequence[Span], chance: random.Random) -> list[Span]:
    tokens = [node.span for node in tree_of(sample.subject) if node.text]
    return chance.sample(tokens, min(len(attended), len(tokens)))
