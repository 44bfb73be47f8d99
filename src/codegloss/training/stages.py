"""Train an adapter: stage 1, the choice of heads, stage 2, validation. A finished step is never done again."""

import json
import logging
import pickle
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from codegloss.evaluation.statistics import bootstrap, paired
from codegloss.research.device import DEVICE
from codegloss.runtime.folders import Card, ModelFolder
from codegloss.runtime.prepare import prepared
from codegloss.runtime.shape import Shape
from codegloss.storage import whole_or_not_at_all
from codegloss.summaries.adapted import AdaptedModel
from codegloss.summaries.attention import by_attention
from codegloss.summaries.local import LocalModel
from codegloss.summaries.method import Outcome, TwoStages
from codegloss.summaries.prompt import Prompts
from codegloss.summaries.protocol import Subject
from codegloss.summaries.stream import in_batches
from codegloss.training.examples import Example, Lesson
from codegloss.training.heads import choose_heads
from codegloss.training.loop import Schedule, fit
from codegloss.training.material import NO_COMMENTS, WITH_CONTEXT, Material
from codegloss.training.network import load_trainable, save_adapter
from codegloss.training.recipe import Recipe
from codegloss.training.torch_model import TorchModel
from codegloss.training.validation import bleu_of, calibrate, outcomes_of, plain_revisions

STAGE2_RATE = 0.3  # of the peak; stage 1 falls to it, and stage 2 from it to zero
_log = logging.getLogger("codegloss")


class Run:
    """A run that keeps its progress in `work`."""

    def __init__(self, base: Path, card: Card, recipe: Recipe, work: Path, threads: int) -> None:
        self.base, self.card, self.recipe, self.work, self.threads = base, card, recipe, work, threads
        self.prompts = Prompts(base / "tokenizer.json")
        work.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(threads)

    def once[T](self, name: str, compute: Callable[[], T]) -> T:
        """Compute a step's result, or read it back from an interrupted run."""
        file = self.work / f"{name}.pickle"
        if file.exists():
            stored: T = pickle.loads(file.read_bytes())
            return stored
        _log.info("Step: %s.", name)
        result = compute()
        with whole_or_not_at_all(file) as draft:
            draft.write_bytes(pickle.dumps(result))
        return result

    def train(self, material: Material, start: Path | None, out: Path) -> dict[str, Any]:
        """Run both stages, from an adapter or from the bare base, and write a model folder with its report."""
        recipe, first = self.recipe, self.work / "stage1"
        schedule = Schedule(
            recipe.learning_rate, STAGE2_RATE * recipe.learning_rate, recipe.batch_tokens, recipe.stage1_minutes
        )
        seen = self.once("stage 1", lambda: self._fit(start, material.stage1, material, schedule, first))
        views = material.validation
        with self._model(first) as model:
            heads, agreement = self.once("heads", lambda: choose_heads(model, Shape.of(self.base), _short(material)))
            penalties = self.once("full stop penalty", lambda: _penalty_scores(model, material))
            model.card = self.card = replace(
                self.card, heads=heads, full_stop_penalty=max(penalties, key=penalties.__getitem__)
            )
            drafts = {
                view: self.once(f"drafts, {view}", partial(outcomes_of, model, lessons, revise=False))
                for view, lessons in views.items()
            }
            examples = self.once("focuses", lambda: self._with_hints(model, material.stage2))
        revised = self._stage2(first, examples, material, out)
        report = {"stage 1 examples": seen, "stage 2 examples": revised, "agreement with deletion": agreement}
        report["smoothed BLEU by full stop penalty"] = penalties
        finals, scores = [], []
        with self._model(out) as model:
            for view, lessons in views.items():
                after = self.once(f"revisions, {view}", partial(outcomes_of, model, lessons))
                finals += [outcome.settled(model) for outcome in after]
                scores.append(self.once(f"scores, {view}", partial(_arms, model, drafts[view], after, lessons)))
                report[view] = _compared(scores[-1])
        report["all"] = _compared({arm: [bleu for each in scores for bleu in each[arm]] for arm in scores[0]})
        everything = [lesson for lessons in views.values() for lesson in lessons]
        replace(self.card, confidence=calibrate(finals, everything)).save(out)
        return _saved(report, out)

    def adapt(self, material: Material, start: Path, out: Path) -> dict[str, Any]:
        """Teach a finished model one project's ways. Stage 2's examples hold every task, so they are enough."""
        with self._model(start, temporary=False) as model:
            before = self.once("scores before", lambda: _final_bleu(model, material.validation[WITH_CONTEXT]))
            examples = self.once("focuses", lambda: self._with_hints(model, material.stage2))
        seen = self._stage2(start, examples, material, out)
        with self._model(out, temporary=False) as model:
            after = _final_bleu(model, material.validation[WITH_CONTEXT])
        scores = {"before": bootstrap(before), "after": bootstrap(after), "gain": paired(after, before)}
        return _saved({"examples": seen, "held-out functions": len(after), "smoothed BLEU": _plain(scores)}, out)

    def _stage2(self, start: Path, examples: Sequence[Example], material: Material, out: Path) -> int:
        recipe = self.recipe
        schedule = Schedule(STAGE2_RATE * recipe.learning_rate, 0, recipe.batch_tokens, recipe.stage2_minutes)
        return self.once("stage 2", lambda: self._fit(start, examples, material, schedule, out))

    def _fit(
        self, start: Path | None, examples: Sequence[Example], material: Material, schedule: Schedule, out: Path
    ) -> int:
        torch.manual_seed(self.recipe.seed)
        model = load_trainable(self.base, start, self.recipe.rank)
        most = 800 if DEVICE.type == "cuda" else 48
        held_out = [each.example(self.prompts) for each in material.mixed_validation(most)]
        seen = fit(model, examples, held_out, schedule, self.work / f"{out.name}.pt")
        save_adapter(model, out)
        self.card.save(out)
        return seen

    def _with_hints(self, model: AdaptedModel, lessons: Sequence[Lesson]) -> list[Example]:
        """Give each lesson the focuses of the model's own draft. The reference plays no part in them."""
        method = TwoStages(model, by_attention)

        def hinted(batch: Sequence[Lesson]) -> list[Example]:
            jobs = [lesson.job for lesson in batch]
            hints = method.hints(jobs, by_attention(model, model.draft([job.subject for job in jobs])))
            return [lesson.example(self.prompts, hint) for lesson, hint in zip(batch, hints, strict=True)]

        return in_batches(model, hinted, lessons)

    @contextmanager
    def _model(self, adapter: Path, temporary: bool = True) -> Iterator[AdaptedModel]:
        """Run an adapter on the fastest engine at hand."""
        folder = ModelFolder(adapter, self.card, self.base)
        if DEVICE.type == "cuda":
            yield TorchModel(folder)
            return
        yield LocalModel(folder, self.threads)
        if temporary:
            shutil.rmtree(prepared(folder), ignore_errors=True)


def _short(material: Material) -> list[Subject]:
    """Pick functions on which deletion is affordable."""
    lessons = material.validation.get(NO_COMMENTS) or material.validation[WITH_CONTEXT]
    short = [lesson.job.subject for lesson in lessons if len(lesson.job.subject.code.split()) < 45]
    return short[: max(60, len(lessons) // 12)]


def _penalty_scores(model: AdaptedModel, material: Material) -> dict[float, float]:
    lessons, scores = material.mixed_validation(240), {}
    for penalty in (-1.0, 0.0, 1.0):
        model.card = replace(model.card, full_stop_penalty=penalty)
        drafts = [outcome.draft for outcome in outcomes_of(model, lessons, revise=False)]
        scores[penalty] = round(bootstrap(bleu_of(drafts, lessons)).mean, 2)
    return scores


def _final_bleu(model: AdaptedModel, lessons: Sequence[Lesson]) -> list[float]:
    return bleu_of([outcome.settled(model).final for outcome in outcomes_of(model, lessons)], lessons)


def _arms(
    model: AdaptedModel, stage1: Sequence[Outcome], stage2: Sequence[Outcome], lessons: Sequence[Lesson]
) -> dict[str, list[float]]:
    arms = {
        "draft": [outcome.draft for outcome in stage1],
        "extra training": [outcome.draft for outcome in stage2],
        "focuses": plain_revisions(model, stage2),
        "focuses and lookups": [outcome.final for outcome in stage2],
        "the likelier of that and its draft": [outcome.settled(model).final for outcome in stage2],
        "extra training, trimmed": [model.trimmed(outcome.draft) for outcome in stage2],
    }
    return {arm: bleu_of(sentences, lessons) for arm, sentences in arms.items()}


def _compared(scores: dict[str, list[float]]) -> dict[str, Any]:
    return {
        arm: _plain({"smoothed BLEU": bootstrap(bleu), "over extra training": paired(bleu, scores["extra training"])})
        for arm, bleu in scores.items()
    }


def _plain(estimates: dict[str, Any]) -> dict[str, dict[str, float]]:
    return {name: {key: round(value, 4) for key, value in each._asdict().items()} for name, each in estimates.items()}


def _saved(report: dict[str, Any], out: Path) -> dict[str, Any]:
    (out / "report.json").write_text(json.dumps(report, indent=1) + "\n")
    return report
