"""`codegloss train`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.libraries import limit_threads, train_extra
from codegloss.errors import CodeglossError
from codegloss.research.sizes import ARCHITECTURES
from codegloss.settings import InterpreterName, available_cores


def train(
    out: Annotated[Path, Option("--out", metavar="FOLDER", help="The model folder to write, for --model.")],
    corpus: Annotated[Path | None, Argument(help="A folder from `codegloss corpus`.")] = None,
    on: Annotated[
        Path | None, Option(metavar="PATH", help="Adapt the model to this project's comments instead.")
    ] = None,
    topics: Annotated[bool, Option("--topics", help="Train the topic model instead, for --topic-model.")] = False,
    search: Annotated[bool, Option("--search", help="Train search's sentence encoder instead.")] = False,
    model: Annotated[
        str, Option(metavar="NAME|FOLDER", help=f"The model to go on from; or a new {', '.join(ARCHITECTURES)}.")
    ] = "default",
    language: Annotated[Literal["python", "java"], Option(help="For one of those five.")] = "python",
    preset: Annotated[str, Option(metavar="NAME|FILE", help="Their sizes: smoke, cpu, paper or a TOML file.")] = "cpu",
    interpreter: Annotated[InterpreterName, Option(help="For their stage 2; none leaves it out.")] = "attention",
    fresh: Annotated[bool, Option("--fresh", help="Start a new adapter on that model's base.")] = False,
    examples: Annotated[int | None, Option(min=1, help="For stage 1, or with --on in all.")] = None,
    stage2_examples: Annotated[int | None, Option(min=1, help="By default a tenth as many.")] = None,
    validation_examples: Annotated[int | None, Option(min=2, help="Held-out functions to score.")] = None,
    minutes: Annotated[
        float | None, Option(min=0.01, help="End stage 1, or --on's training, within this time.")
    ] = None,
    learning_rate: Annotated[float | None, Option(min=0, help="At its peak.")] = None,
    rank: Annotated[int, Option(min=1, help="Of a new adapter.")] = 16,
    seed: int = 0,
    exclude: options.Exclude = None,
    threads: options.Threads = None,
) -> None:
    """Train the summarizer, or adapt it to your own code.

    After an interruption, the same command goes on where it stopped.
    """
    if (corpus is None) == (on is None):
        raise CodeglossError("name either a corpus or --on PATH")
    if topics:
        _train_topics(corpus, out, seed, threads)
        return
    if search or (model in ARCHITECTURES and not Path(model, "codegloss.json").exists()):
        if not corpus:
            raise CodeglossError("--on adapts the built-in models only; name a corpus")
        if search:
            _train_search(corpus, out, examples, seed, threads)
        else:
            _train_one_of_five(corpus, out, model, language, preset, interpreter, seed, threads)
        return
    with train_extra():
        from codegloss.training.runs import adapt_to_project, train_on_corpus
    from dataclasses import replace

    from codegloss.runtime.folders import ModelFolder
    from codegloss.training.recipe import ADAPTING, Recipe

    folder, threads = ModelFolder.find(model), threads or available_cores()
    given: dict[str, Any] = {
        "validation_examples": validation_examples,
        "learning_rate": learning_rate,
        "rank": rank,
        "seed": seed,
    }
    if on:
        given |= {"stage2_examples": examples, "stage2_minutes": minutes}
    else:
        tenth = examples and max(1, examples // 10)
        given |= {"stage1_examples": examples, "stage2_examples": stage2_examples or tenth, "stage1_minutes": minutes}
    recipe = replace(
        ADAPTING if on else Recipe(), **{name: value for name, value in given.items() if value is not None}
    )
    if on:
        report = adapt_to_project(on, exclude or [], folder, recipe, out, threads)
    else:
        report = train_on_corpus(corpus or Path(), folder, fresh, recipe, out, threads)
    print(json.dumps(report, indent=1))


def _train_topics(corpus: Path | None, out: Path, seed: int, threads: int | None) -> None:
    if not corpus:
        raise CodeglossError("--topics needs a corpus; for one project's own topics, use `codegloss topics --fit`")
    limit_threads(threads)
    with train_extra():
        from codegloss.training.topics.corpus_model import train_topic_model
    train_topic_model(corpus, out, seed=seed)


def _train_search(corpus: Path, out: Path, examples: int | None, seed: int, threads: int | None) -> None:
    limit_threads(threads)
    with train_extra():
        from codegloss.training.search.build import EXAMPLES, build_encoder
    build_encoder(corpus, out, examples or EXAMPLES, seed)


def _train_one_of_five(
    corpus: Path,
    out: Path,
    model: Any,
    language: Any,
    preset: str,
    interpreter: InterpreterName,
    seed: int,
    threads: int | None,
) -> None:
    with train_extra():
        from codegloss.training.icser.plan import Arm, Group, Plan
        from codegloss.training.icser.single import train_summarizer
    plan = Plan(preset)
    arm: Arm = "draft" if interpreter == "none" else interpreter
    group = Group(model, language, seed, plan.sizes[model, language])
    if scores := train_summarizer(corpus, group, plan.data, arm, out, threads or available_cores()):
        print(json.dumps(scores, indent=1))
