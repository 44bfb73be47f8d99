"""`codegloss experiment icser`, and the two commands of its human study."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codegloss.cli import options
from codegloss.cli.libraries import train_extra
from codegloss.cli.output import print_json, say
from codegloss.errors import FileError
from codegloss.settings import available_cores

Study = Annotated[Path, Argument(metavar="DIR", help="The folder of a finished `experiment icser`.")]


def icser(
    file: Annotated[Path | None, Argument(help="A TOML file of your own, instead of a preset.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="For the models, results and report.")] = Path("icser-study"),
    preset: Annotated[str, Option(metavar="smoke|cpu|paper", help="Minutes, hours, or the published sizes.")] = "smoke",
    corpus: Annotated[
        Path | None, Option(metavar="FOLDER", help="A corpus or CodeSearchNet's files. Without it, ours is built.")
    ] = None,
    format: options.Format = None,
    threads: options.Threads = None,
    workers: Annotated[
        int | None, Option(min=1, help="Models to train at once. Default: one for each thread, or one on a GPU.")
    ] = None,
) -> None:
    """Test ICSER on five summarizers, against random focuses and equal extra training.

    After an interruption, the same command goes on where it stopped.
    """
    from dataclasses import replace

    with train_extra():
        from codegloss.training.icser.experiment import run_experiment
        from codegloss.training.icser.plan import Plan
        from codegloss.training.icser.report import report

    plan, threads = Plan(str(file or preset)), threads or available_cores()
    source = str(corpus or plan.data.source) or _our_corpus(out / "corpus", threads)
    data = replace(plan.data, source=source if source == "toy" else str(Path(source).resolve()))
    results = run_experiment(plan.groups, plan.arms, data, out, threads, workers)
    (out / "report.md").write_text(text := report(results, data, plan.groups), "utf-8")
    if format == "jsonl":
        for cell in results.cells:
            print_json(cell.to_json())
    else:
        print(text.partition("\n## Score against length")[0])
    say(f"Wrote {out / 'report.md'}.")


def sheet(
    study: Study,
    out: Annotated[Path, Option(metavar="FILE.csv", help="The sheet; give each rater a copy.")],
    model: Annotated[str, Option(metavar="NAME", help="Whose drafts and revisions to rate.")] = "t5",
    functions: Annotated[int, Option(min=1)] = 100,
    seed: int = 0,
) -> None:
    """Export a blinded, shuffled sheet for rating naturalness, adequacy and usefulness from 1 to 5."""
    from codegloss.training.icser import ratings
    from codegloss.training.icser.cells import Results

    if out.exists():
        raise FileError(out, "exists, and may hold ratings; name another file")
    out.write_bytes(ratings.sheet(Results.load(study), model, functions, seed).encode("utf-8-sig"))
    say(f"Wrote {out}.")


def ratings(
    study: Study,
    sheets: Annotated[list[Path], Argument(metavar="SHEET", help="One filled sheet for each rater.")],
    format: options.Format = None,
) -> None:
    """Score the rating sheets that came back."""
    from codegloss.training.icser.cells import Results
    from codegloss.training.icser.ratings import score_sheets

    for row in score_sheets(Results.load(study), sheets):
        if format == "jsonl":
            print_json(row)
            continue
        print(f"{row['aspect']}, {row['functions']} functions")
        for name in ("draft", "revision"):
            print("  {:10} mean {mean:.2f}, median {median:g}, deviation {deviation:.2f}".format(name, **row[name]))
        print("  gain       {mean:+.2f} [{low:+.2f}, {high:+.2f}], p = {p_value:.2g}".format(**row["gain"]))
        print(
            "  agreement ", "unknown" if row["agreement"] is None else f"{row['agreement']:.2f} (Krippendorff's alpha)"
        )


def _our_corpus(folder: Path, threads: int) -> str:
    from codegloss.cli.corpus import corpus

    if not (folder / "corpus.json").exists():
        corpus(out=folder, threads=threads)
    return str(folder)
