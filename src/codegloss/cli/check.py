"""`codegloss check`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

from codegloss.cli import options
from codegloss.cli.output import Problems, print_json, progress, say
from codegloss.errors import CodeglossError
from codegloss.reports.terminal import printable
from codegloss.settings import Settings

if TYPE_CHECKING:
    from codegloss.comments.findings import Coverage, Finding

Format = Literal["table", "text", "jsonl", "sarif"]


def check(
    paths: options.Paths,
    mismatch: Annotated[bool, Option(help="Have the model look for prose about other code.")] = True,
    fail_on_mismatch: Annotated[bool, Option("--fail-on-mismatch", help="Let a mismatch set exit code 1.")] = False,
    since: Annotated[str | None, Option(metavar="REF", help="Only functions changed since a git commit.")] = None,
    coverage: Annotated[bool, Option("--coverage", help="Show each file's coverage, not just the total.")] = False,
    fail_under: Annotated[float, Option(metavar="PERCENT", min=0, max=100, help="Fail on lower coverage.")] = 0,
    write_baseline: Annotated[bool, Option("--write-baseline", help="Accept today's findings.")] = False,
    baseline: Annotated[bool, Option(help="Hide the findings that were accepted.")] = True,
    format: Annotated[Format | None, Option(help="Lines of text (the default), JSON lines or SARIF.")] = None,
    model: options.Model = None,
    interpreter: options.Interpreter = None,
    context: options.Context = None,
    exclude: options.Exclude = None,
    cache: options.Cache = None,
    threads: options.Threads = None,
) -> None:
    """Find doc comments that disagree with their code.

    The last line gives the share of public functions that have one.
    """
    from codegloss.api.check import Checker
    from codegloss.api.commenter import session_opener
    from codegloss.comments.findings import MISMATCH, RULES, Coverage
    from codegloss.reports.findings import sarif

    if fail_on_mismatch and not mismatch:
        raise CodeglossError("--fail-on-mismatch cannot be combined with --no-mismatch")
    settings = Settings.load(
        paths, model=model, interpreter=interpreter, context=context, exclude=exclude, cache=cache, threads=threads
    )
    format, problems = format or settings.format, Problems()
    checker = Checker(
        paths, since=since, baseline=baseline and not write_baseline, exclude=settings.exclude, on_error=problems
    )
    findings = [_shown(finding, format) for finding in checker.exact(settings.threads)]
    if mismatch:
        with progress("Reading the prose", checker.files) as advance:
            judged = checker.mismatches(session_opener(settings, paths), advance)
            findings += [_shown(finding, format) for finding in judged]
    files = checker.coverage()
    total = Coverage.total(files)
    if format == "sarif":
        print(json.dumps(sarif(findings, files), indent=2))
    for each in (*(files if coverage else ()), total):
        _show_coverage(each, format)
    if write_baseline:
        checker.accept(findings, [rule for rule in RULES if mismatch or rule != MISMATCH])
        say(f"Findings accepted into the baseline: {len(findings)}.")
    elif checker.accepted:
        say("The baseline hides some findings; --no-baseline shows them.")
    if too_low := total.percent < fail_under:
        say(f"Coverage is under {fail_under:g}%.")
    problems.exit_if_any()
    if too_low or (not write_baseline and any(fail_on_mismatch or not each.is_advice for each in findings)):
        raise Exit(1)


def _shown(finding: Finding, format: Format) -> Finding:
    from codegloss.reports.findings import finding_line

    if format == "jsonl":
        print_json(asdict(finding))
    elif format != "sarif":
        print(printable(finding_line(finding)), flush=True)
    return finding


def _show_coverage(coverage: Coverage, format: Format) -> None:
    """Where a program reads standard output, it holds findings only."""
    from codegloss.reports.findings import coverage_line

    (say if format in ("jsonl", "sarif") else print)(printable(coverage_line(coverage)))
