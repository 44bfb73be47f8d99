"""The options that commands share. Each defaults to None, so that a configuration file can fill it in."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codegloss import settings

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Files and folders.", readable=False)]
Format = Annotated[settings.Format | None, Option("--format", help="A table (the default), or one JSON object a line.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME|FOLDER|URL",
        envvar="CODEGLOSS_MODEL",
        help="default, small (faster), a folder or a server.",
    ),
]
Interpreter = Annotated[
    settings.InterpreterName | None,
    Option("--interpreter", help="How to find the code behind the draft's words; none stops at the draft."),
]
Revision = Annotated[
    settings.Revision | None,
    Option("--revision", help="Revise with the calls in focus looked up (the default), or as the paper does."),
]
Context = Annotated[
    bool | None, Option("--context/--no-context", help="Read the rest of the project.", show_default=False)
]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="GLOB", help="Skip paths, as in .gitignore. Repeatable.")
]
Cache = Annotated[bool | None, Option("--cache/--no-cache", help="Keep and reuse results.", show_default=False)]
Threads = Annotated[int | None, Option("--threads", metavar="N", min=1, help="Processor cores to use.")]
Language = Annotated[
    str, Option("--language", metavar="python|java", help="Of input that does not say.", show_default=False)
]
Ray = Annotated[str | None, Option("--ray", metavar="ADDRESS", help="Run the model on this Ray cluster.")]
