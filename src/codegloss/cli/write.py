"""`codegloss write`."""

import sys
from collections import Counter
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

from codegloss.cli import options
from codegloss.cli.dry_run import DryRun, rehearse
from codegloss.cli.output import Problems, print_json, progress, say
from codegloss.errors import CodeglossError
from codegloss.reports.terminal import printable
from codegloss.settings import Format, Settings, is_address

if TYPE_CHECKING:
    from codegloss.api.write import Outcome

Style = Literal["google", "numpy", "sphinx", "javadoc"]


def write(
    paths: options.Paths,
    everything: Annotated[bool, Option("--all", help="Every function, whatever the confidence.")] = False,
    sections: Annotated[
        bool, Option("--sections", help="Add parameters, results and exceptions; to existing comments with --update.")
    ] = False,
    update: Annotated[bool, Option("--update", help="Also bring existing comments in line with the code.")] = False,
    prune: Annotated[bool, Option("--prune", help="With --update: remove entries that have no parameter.")] = False,
    style: Annotated[Style | None, Option(help="Of Python's sections. The default is the project's own.")] = None,
    min_confidence: Annotated[
        float | None, Option(metavar="P", min=0, max=1, help="Hold back summaries less sure than this (0.65).")
    ] = None,
    frameworks: Annotated[
        bool, Option("--frameworks", help="Also where a framework reads the docstring, as click and PLY do.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Print a patch and change nothing.")] = False,
    check: Annotated[bool, Option("--check", help="Change nothing; exit with 1 if a file would change.")] = False,
    interactive: Annotated[bool, Option("--interactive", help="Accept, edit or skip each comment.")] = False,
    dry_run: DryRun = False,
    format: options.Format = None,
    model: options.Model = None,
    interpreter: options.Interpreter = None,
    revision: options.Revision = None,
    context: options.Context = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Add doc comments to the public functions that lack one."""
    from codegloss.api import write as api
    from codegloss.api.commenter import session_opener
    from codegloss.cli.review import Reviewer
    from codegloss.comments.jobs import WriteOptions

    if prune and not update:
        raise CodeglossError("--prune needs --update")
    if check and interactive:
        raise CodeglossError("--check cannot be combined with --interactive")
    settings = Settings.load(
        paths, format=format, model=model, interpreter=interpreter, revision=revision,
        context=context, exclude=exclude, cache=cache, threads=threads,
    )  # fmt: skip
    python_style = None if style == "javadoc" else style
    chosen = WriteOptions(min_confidence, everything, sections, python_style, update, prune, frameworks)
    problems, tally, reviewer = Problems(), Counter[str](), Reviewer(chosen)
    plans = api.plan_writing(paths, chosen, settings.exclude, problems)
    only_exit_code = check and not diff
    would_change = api.certain_to_change(plans, chosen) if only_exit_code else None
    if dry_run or (is_address(settings.model) and not would_change):
        from codegloss.api.session import Session
        from codegloss.api.traffic import announce

        announce(session := Session(settings, paths), *api.questions(plans))
        if dry_run:
            rehearse(session, lambda dry: dry.summaries(*api.questions(plans)))
            problems.exit_if_any()
            return
    bar = progress("Writing", sum(len(plan.jobs) for plan in plans))
    with nullcontext(lambda: None) if interactive else bar as advance:
        outcomes = api.write(
            [] if would_change else plans, chosen, session_opener(settings, paths),
            save=not (diff or check), reviewer=reviewer if interactive else None, advance=advance, on_error=problems,
        )  # fmt: skip
        for outcome in outcomes:
            would_change = would_change or (outcome.plan.source.path if outcome.change else None)
            if only_exit_code and would_change:
                break
            _report(outcome, tally, "diff" if diff else settings.format)
    if only_exit_code and would_change:
        say(f"{would_change} would change, and maybe other files; --diff shows how.")
    else:
        _sum_up(tally, "would be " if diff or check else "")
    problems.exit_if_any()
    if check and would_change:
        raise Exit(1)


def _report(outcome: Outcome, tally: Counter[str], format: Format | Literal["diff"]) -> None:
    plan, moved = outcome.plan, outcome.change.lines if outcome.change and format != "diff" else {}
    for function, note in plan.notes:
        say(f"{function.path}:{moved.get(function.offset, function.line)}: {function.name}: {note}")
    tally.update(held=len(outcome.held_back), framework=len(plan.read_by_framework), files=int(bool(outcome.change)))
    for proposal in outcome.done:
        function, action = proposal.job.function, "added" if proposal.job.function.doc is None else "updated"
        tally[action] += 1
        line = moved.get(function.offset, function.line)
        if format == "jsonl":
            place = {"path": function.path, "name": function.name, "line": line}
            print_json(place | {"action": action, "message": proposal.account})
        elif format == "table":
            print(printable(f"{function.path}:{line}: {function.name}: {proposal.account}"), flush=True)
    if format == "diff" and outcome.change:
        _print_patch(outcome.change.patch())


def _print_patch(patch: bytes) -> None:
    if sys.stdout.isatty():
        print(*(printable(line.decode(errors="replace").expandtabs(4)) for line in patch.splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(patch)
        sys.stdout.buffer.flush()


def _sum_up(tally: Counter[str], mood: str) -> None:
    say(f"Comments {mood}added: {tally['added']}, updated: {tally['updated']}. Files {mood}changed: {tally['files']}.")
    if tally["held"]:
        say(f"Held back for low confidence: {tally['held']}. See them with --min-confidence 0 --diff.")
    if tally["framework"]:
        say(f"Skipped because a framework reads the docstring: {tally['framework']}. --frameworks writes those too.")
