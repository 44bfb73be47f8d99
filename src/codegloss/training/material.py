"""Everything that a training run reads, prepared once from a corpus or from a user's project."""

import json
import math
import random
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from codegloss.errors import FileError
from codegloss.summaries.context import Job
from codegloss.summaries.prompt import Prompts
from codegloss.summaries.protocol import NO_CONTEXT
from codegloss.training.corpus import Folder, pairs_in
from codegloss.training.examples import Curriculum, Example, Lesson
from codegloss.training.pairs import decode, project_of, read_labelled, read_projects
from codegloss.training.recipe import Recipe

WITH_CONTEXT, NO_COMMENTS, UNDOCUMENTED = "with context", "without comments", "undocumented, against labels"
_VIEW_SHARES = {WITH_CONTEXT: 0.4, NO_COMMENTS: 0.4, UNDOCUMENTED: 0.2}
_MOST_LABELLED = 0.55  # of the examples
_OVERDRAW = 1.25  # makes up for the name-only summaries that are passed over
_FEWEST_OWN_PAIRS = 20


@dataclass
class Material:
    stage1: list[Example] = field(default_factory=list)
    stage2: list[Lesson] = field(default_factory=list)  # other functions than stage 1's, so no draft is memorised
    validation: dict[str, list[Lesson]] = field(default_factory=dict)  # other functions for each view

    def mixed_validation(self, count: int) -> list[Lesson]:
        """Take from the views in turn."""
        return _in_turn(self.validation.values())[:count]


class _Draw(NamedTuple):
    """The shares of a project's functions to learn from."""

    authors: float
    labelled: float
    stage2: float  # of those


def from_corpus(corpus: Path, tokenizer: Path, recipe: Recipe, workers: int) -> Material:
    material, validation, labelled = Material(), list(read_projects(corpus, "valid")), read_labelled(corpus)
    listed = json.loads((corpus / "corpus.json").read_text("utf-8"))["projects"]
    training = [project for project in listed if project["split"] == "train"]
    available = sum(project["pairs"] for project in training)
    if not available or not validation:
        raise FileError(corpus, "needs projects for both training and validation; for one project use `train --on`")
    wanted = recipe.stage1_examples + recipe.stage2_examples
    labels = sum(len(labelled.get(project["name"], ())) for project in training)
    used = min(labels, _MOST_LABELLED * wanted)
    draw = _Draw(_OVERDRAW * (wanted - used) / available, used / max(1, labels), recipe.stage2_examples / wanted)

    def whole(rows: list[str]) -> list[str]:
        return rows + labelled.get(project_of(rows), [])

    projects = map(whole, read_projects(corpus, "train"))
    with ProcessPoolExecutor(workers) as pool:
        while some := list(islice(projects, 32 * workers)):
            for examples, lessons in pool.map(partial(_project, tokenizer, draw, recipe.seed), some):
                material.stage1 += examples
                material.stage2 += lessons
        most = recipe.validation_examples // 50 + 2
        held_out = pool.map(partial(_held_out, most, recipe.seed), map(whole, validation))
        material.validation = _balanced([each for project in held_out for each in project], recipe)
    return _shuffled(material, recipe)


def from_project(folder: Folder, recipe: Recipe) -> Material:
    """Hold out one function in five. Its comment appears nowhere in training, not even as context."""
    pairs = list(pairs_in(folder.files()))
    targets = [pair for pair in pairs if pair.summary]
    if len(targets) < _FEWEST_OWN_PAIRS:
        raise FileError(folder.path, f"has {len(targets)} usable doc comments; adapting needs {_FEWEST_OWN_PAIRS}")
    held = random.Random(recipe.seed).sample(targets, min(recipe.validation_examples, len(targets) // 5))
    hidden = {pair.function.doc for pair in held}
    known = Curriculum([pair for pair in pairs if pair.function.doc not in hidden] or pairs[:1], recipe.seed)
    chosen = known.targets(_OVERDRAW * recipe.stage2_examples / len(targets))
    whole = Curriculum(pairs, recipe.seed).full
    material = Material(
        stage2=[known.lesson(pair, with_callees=True) for pair in chosen],
        validation={WITH_CONTEXT: [Lesson(whole.job(pair.function), pair.summary) for pair in held]},
    )
    return _shuffled(material, recipe)


def _project(tokenizer: Path, shares: _Draw, seed: int, rows: Sequence[str]) -> tuple[list[Example], list[Lesson]]:
    curriculum = Curriculum(decode(rows), seed)
    examples, lessons = [], []
    for pair in curriculum.targets(shares.authors, shares.labelled):
        # Functions whose calls resolve are the ones that teach lookups, so stage 2 gets more than its share of them.
        draw = curriculum.random.random() / max(shares.stage2, 1e-9)
        lesson = curriculum.lesson(pair, with_callees=draw < 2.5)
        if lesson.job.callees or draw < 0.5:
            lessons.append(lesson)
        else:
            examples.append(lesson.example(_prompts(tokenizer)))
    return examples, lessons


_prompts = cache(Prompts)


def _held_out(most: int, seed: int, rows: Sequence[str]) -> Iterable[tuple[str, Lesson]]:
    curriculum = Curriculum(decode(rows), seed)
    targets = [pair for pair in curriculum.pairs if pair.summary and pair.function.doc]
    chosen = curriculum.random.sample(targets, min(most, len(targets)))
    labelled = [pair for pair in curriculum.pairs if not pair.function.doc]
    return [
        *((WITH_CONTEXT, Lesson(curriculum.full.job(pair.function), pair.summary)) for pair in chosen[::2]),
        *((NO_COMMENTS, Lesson(_bare(curriculum.bare.job(pair.function)), pair.summary)) for pair in chosen[1::2]),
        *((UNDOCUMENTED, Lesson(curriculum.full.job(pair.function), pair.summary)) for pair in labelled),
    ]


def _bare(job: Job) -> Job:
    callees = tuple(
        each._replace(subject=each.subject and replace(each.subject, context=NO_CONTEXT)) for each in job.callees
    )
    return Job(replace(job.subject, context=NO_CONTEXT), callees)


def _balanced(held_out: Sequence[tuple[str, Lesson]], recipe: Recipe) -> dict[str, list[Lesson]]:
    """Give each view its part of the functions, and each language an equal say in it."""
    views: dict[str, dict[str, list[Lesson]]] = {view: {} for view in _VIEW_SHARES}
    for view, lesson in random.Random(recipe.seed).sample(held_out, len(held_out)):
        views[view].setdefault(lesson.job.subject.function.language, []).append(lesson)
    return {
        view: _in_turn(languages.values())[: math.ceil(_VIEW_SHARES[view] * recipe.validation_examples)]
        for view, languages in views.items()
        if languages
    }


def _in_turn(groups: Iterable[Sequence[Lesson]]) -> list[Lesson]:
    return [lesson for lessons in zip_longest(*groups) for lesson in lessons if lesson]


def _shuffled(material: Material, recipe: Recipe) -> Material:
    shuffle = random.Random(recipe.seed).shuffle
    shuffle(material.stage1)
    shuffle(material.stage2)
    del material.stage1[recipe.stage1_examples :], material.stage2[recipe.stage2_examples :]
    return material
