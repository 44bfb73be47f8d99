"""Everything that a training run reads, prepared once from a corpus or from a user's project."""

import json
import random
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from codegloss.errors import FileError
from codegloss.summaries.context import Job
from codegloss.summaries.prompt import Prompts
from codegloss.summaries.protocol import NO_CONTEXT
from codegloss.training.corpus import Folder, pairs_in
from codegloss.training.examples import Curriculum, Example, Lesson
from codegloss.training.pairs import decode, read_projects
from codegloss.training.recipe import Recipe

_OVERDRAW = 1.25  # makes up for the name-only summaries that are passed over
_FEWEST_OWN_PAIRS = 20


@dataclass
class Material:
    stage1: list[Example] = field(default_factory=list)
    stage2: list[Lesson] = field(default_factory=list)  # other functions than stage 1's, so no draft is memorised
    validation: list[Lesson] = field(default_factory=list)
    bare_validation: list[Lesson] = field(default_factory=list)  # the same functions in a project without comments


def from_corpus(corpus: Path, tokenizer: Path, recipe: Recipe, workers: int) -> Material:
    material, validation = Material(), list(read_projects(corpus, "valid"))
    listed = json.loads((corpus / "corpus.json").read_text("utf-8"))["projects"]
    available = sum(project["pairs"] for project in listed if project["split"] == "train")
    if not available or not validation:
        raise FileError(corpus, "needs projects for both training and validation; for one project use `train --on`")
    wanted = recipe.stage1_examples + recipe.stage2_examples
    prepare = partial(_project, tokenizer, _OVERDRAW * wanted / available, recipe.stage2_examples / wanted, recipe.seed)
    projects = read_projects(corpus, "train")
    with ProcessPoolExecutor(workers) as pool:
        while some := list(islice(projects, 32 * workers)):
            for examples, lessons in pool.map(prepare, some):
                material.stage1 += examples
                material.stage2 += lessons
        held_out = pool.map(partial(_held_out, recipe.validation_examples // 50 + 1, recipe.seed), validation)
        _add_validation(material, (both for project in held_out for both in project), recipe)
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
        validation=[Lesson(whole.job(pair.function), pair.summary) for pair in held],
    )
    return _shuffled(material, recipe)


def _project(
    tokenizer: Path, share: float, stage2_share: float, seed: int, rows: Sequence[str]
) -> tuple[list[Example], list[Lesson]]:
    curriculum = Curriculum(decode(rows), seed)
    examples, lessons = [], []
    for pair in curriculum.targets(share):
        # Functions whose calls resolve are the ones that teach lookups, so stage 2 gets more than its share of them.
        draw = curriculum.random.random() / max(stage2_share, 1e-9)
        lesson = curriculum.lesson(pair, with_callees=draw < 2.5)
        if lesson.job.callees or draw < 0.5:
            lessons.append(lesson)
        else:
            examples.append(lesson.example(_prompts(tokenizer)))
    return examples, lessons


_prompts = cache(Prompts)


def _held_out(most: int, seed: int, rows: Sequence[str]) -> list[tuple[Lesson, Lesson]]:
    curriculum = Curriculum(decode(rows), seed)
    targets = [pair for pair in curriculum.pairs if pair.summary]
    return [
        (
            Lesson(curriculum.full.job(pair.function), pair.summary),
            Lesson(_bare(curriculum.bare.job(pair.function)), pair.summary),
        )
        for pair in curriculum.random.sample(targets, min(most, len(targets)))
    ]


def _bare(job: Job) -> Job:
    callees = tuple(
        each._replace(subject=each.subject and replace(each.subject, context=NO_CONTEXT)) for each in job.callees
    )
    return Job(replace(job.subject, context=NO_CONTEXT), callees)


def _add_validation(material: Material, lessons: Iterable[tuple[Lesson, Lesson]], recipe: Recipe) -> None:
    """Take the languages in turn, so that each has an equal say."""
    by_language: dict[str, list[tuple[Lesson, Lesson]]] = {}
    for both in lessons:
        by_language.setdefault(both[0].job.subject.function.language, []).append(both)
    for group in by_language.values():
        random.Random(recipe.seed).shuffle(group)
    mixed = sorted((rank, language) for language, group in by_language.items() for rank in range(len(group)))
    for rank, language in mixed[: recipe.validation_examples]:
        full, bare = by_language[language][rank]
        material.validation.append(full)
        material.bare_validation.append(bare)


def _shuffled(material: Material, recipe: Recipe) -> Material:
    shuffle = random.Random(recipe.seed).shuffle
    shuffle(material.stage1)
    shuffle(material.stage2)
    del material.stage1[recipe.stage1_examples :], material.stage2[recipe.stage2_examples :]
    return material
