"""An explanation for the terminal. Colour ties a word to its evidence; the list of words says the same without it."""

from collections.abc import Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from codegloss.api.explain import Explanation
from codegloss.reports.markup import Line, Marked, Piece, mark_up
from codegloss.reports.terminal import printable

_COLOURS = ("dodger_blue1", "dark_orange", "green3", "medium_orchid", "indian_red1", "dark_cyan", "gold3", "hot_pink")
UNSUPPORTED, UNSEEN = "(?)", "~"


def render(explanation: Explanation, console: Console) -> str:
    """Return the report in the console's width, and in colour if it has any."""
    with console.capture() as capture:
        console.print(Group(*_blocks(explanation)))
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _blocks(explanation: Explanation) -> Iterator[RenderableType]:
    """Users' text is only ever `Text`, which rich does not read as markup."""
    marked = mark_up(explanation)
    where = f"  {explanation.path}:{explanation.line}  confidence {explanation.confidence:.0%}"
    yield Text.assemble((printable(explanation.name), "bold"), (printable(where), "dim"))
    yield Text()
    yield _grid([_code_row(line, marked) for line in marked.lines])
    if not all(line.seen for line in marked.lines):
        yield Text(f"  {UNSEEN} The function is long, and the model was not shown this line.", "dim")
    if marked.comments:
        yield Text("\nContext the model was given", "bold")
        yield _grid([(Text(printable(label)), _text([piece], marked)) for label, piece in marked.comments])
    for stage, pieces in reversed(marked.sentences.items()):
        yield Text.assemble((f"\n{stage.title():9}", "bold"), _text(pieces, marked, flag=True))
        if stage == "summary" and pieces == marked.sentences.get("draft"):
            yield Text("  The revision kept the draft, on the same evidence.", "dim")
        elif words := [piece for piece in pieces if piece.words]:
            sources = (Text(printable(marked.words[piece.words[0]].source)) for piece in words)
            yield _grid([(_text([piece], marked), source) for piece, source in zip(words, sources, strict=True)])


def _code_row(line: Line, marked: Marked) -> tuple[Text, Text]:
    code = _text(line.pieces, marked)
    code.style = "" if line.seen else "dim"
    return Text(f"{UNSEEN * (not line.seen)}{line.number}".rjust(5), "dim"), code


def _grid(rows: Sequence[tuple[Text, Text]]) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(overflow="fold", max_width=36)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return Padding(grid, (0, 0, 0, 2), expand=False)


def _text(pieces: Sequence[Piece], marked: Marked, flag: bool = False) -> Text:
    text = Text()
    for piece in pieces:
        shown = printable(piece.text.replace("\t", "    "))
        if not piece.words:
            text.append(shown)
        elif (word := marked.words[piece.words[0]]).basis == "nothing":
            text.append(shown + UNSUPPORTED * flag, "dim italic")
        else:
            text.append(shown, f"bold {_COLOURS[word.colour % len(_COLOURS)]}")
    return text
