"""`codegloss topics`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from codegloss.cli import options
from codegloss.cli.explain import check_page
from codegloss.cli.libraries import limit_threads
from codegloss.cli.output import Problems, print_json, say
from codegloss.settings import Level, Settings

_FEW_FUNCTIONS = 50


def topics(
    paths: options.Paths,
    level: Annotated[Level | None, Option(help="List the topics of each of these, in place of the overview.")] = None,
    top: Annotated[
        int | None, Option(metavar="K", min=1, help="Topics to give: 12 in the overview, 5 in a JSON line.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="OUT", help="Also write a map of topics against folders.", readable=False)
    ] = None,
    fit: Annotated[bool, Option("--fit", help="Learn the code's own topics from its doc comments.")] = False,
    count: Annotated[int | None, Option(metavar="N", help="How many topics --fit learns.")] = None,
    opcodes: Annotated[bool, Option("--opcodes", help="Label .pyc files from opcodes alone, without names.")] = False,
    topic_model: Annotated[Path | None, Option(metavar="FOLDER", help="From `codegloss train --topics`.")] = None,
    format: options.Format = None,
    context: Annotated[
        bool | None,
        Option("--context/--no-context", help="Let the functions given inform each other.", show_default=False),
    ] = None,
    exclude: options.Exclude = None,
    cache: Annotated[bool | None, Option("--cache/--no-cache", hidden=True)] = None,  # this command keeps nothing
    threads: options.Threads = None,
) -> None:
    """Show what a code base, and each function in it, is about.

    No comments are needed. A PATH may also be a .pyc file.
    """
    settings = Settings.load(paths, format=format, context=context, exclude=exclude, cache=cache, threads=threads)
    limit_threads(settings.threads)
    from codegloss.api.topics import survey
    from codegloss.reports.topics import listing, overview

    check_page(html)
    problems = Problems()
    found = survey(paths, settings, fit, count, opcodes, topic_model, problems)
    if not any(level != "class" or function.owner for function in found.functions):
        say("No methods found." if level == "class" else "No functions found.")
    elif settings.format == "jsonl":
        for profile in found.profiles(level or "function", top or 5):
            print_json(profile.to_json())
    elif level:
        for line in listing(found.profiles(level, top or 5), level):
            print(line)
    else:
        is_small = len(found.functions) <= _FEW_FUNCTIONS
        print(*overview(found, top or (5 if is_small else 12)), sep="\n")
        if is_small:
            print("", *listing(found.profiles("function", 5), "function"), sep="\n")
    if html and found.functions:
        from codegloss.reports.topic_map import topic_map

        html.write_bytes(topic_map(found).encode())
        say(f"Wrote {html}.")
    problems.exit_if_any()
