"""A corpus on disk: gzipped JSON lines in CodeSearchNet's layout, with a few fields more."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from codegloss.comments.parse import parse_doc
from codegloss.comments.prose import first_sentence, summary_of
from codegloss.errors import FileError
from codegloss.source.function import Call, Function, Span
from codegloss.training.cleaning import as_target

FORMAT = 1
SPLITS = ("train", "valid", "test")
LABELLED = "labelled"  # a file beside the splits; each row belongs to its project's split


@dataclass(frozen=True)
class Pair:
    """A function, and what its author or a label says of it."""

    function: Function  # its doc comments are cut to their first sentence
    summary: str  # "" if the function serves only as context for others
    descriptions: list[tuple[str, str, str]] = field(default_factory=list)  # kind, name, text

    @classmethod
    def of(cls, function: Function) -> Pair | None:
        doc, language = function.doc or "", function.language
        if not (sentence := summary_of(doc, language)) or function.short_name.startswith("test"):
            return None
        wanted = set(function.described_parts())
        entries = (
            (entry.kind, entry.name if entry.kind in ("param", "raises") else "", entry.text)
            for entry in parse_doc(doc, language).entries
        )
        cleaned = (
            (kind, name, as_target(first_sentence(text), 2)) for kind, name, text in entries if (kind, name) in wanted
        )
        return cls(_brief(function, sentence), as_target(sentence), [entry for entry in cleaned if entry[2]])

    @classmethod
    def bare(cls, function: Function, summary: str) -> Pair:
        return cls(_brief(function, None), summary)

    def to_json(self, project: str) -> str:
        function = self.function
        row = {
            "repo": project,
            "path": function.path,
            "func_name": function.name,
            "language": function.language,
            "code": function.code,
            "docstring": function.doc,
            "reference": self.summary,
            "descriptions": self.descriptions,
        }
        return json.dumps(row | {name: getattr(function, name) for name in _EXTRA_FIELDS})

    @classmethod
    def from_json(cls, line: str) -> Pair:
        row = json.loads(line)
        extra = {name: row[name] for name in _EXTRA_FIELDS}
        extra["bases"] = tuple(row["bases"])
        extra["calls"] = tuple(
            Call(name, owner, count, Span(*span), at) for name, owner, count, span, at in row["calls"]
        )
        function = Function(
            row["path"], row["language"], row["func_name"], code=row["code"], doc=row["docstring"], **extra
        )
        return cls(function, row["reference"], [(kind, name, text) for kind, name, text in row["descriptions"]])


_EXTRA_FIELDS = ("line", "kind", "signature", "body_start", "calls", "owner", "bases", "owner_doc", "module_doc")


def _brief(function: Function, doc: str | None) -> Function:
    owner, module = (summary_of(each, function.language) for each in (function.owner_doc, function.module_doc))
    return replace(function, doc=doc, owner_doc=owner, module_doc=module)


def split_file(corpus: Path, split: str) -> Path:
    return corpus / f"{split}.jsonl.gz"


def read_projects(corpus: Path, split: str) -> Iterator[list[str]]:
    """Yield each project's rows, still as JSON, so that worker processes can share the decoding."""
    try:
        if (found := json.loads((corpus / "corpus.json").read_text("utf-8"))["format"]) != FORMAT:
            raise FileError(corpus, f"a corpus of format {found}; upgrade codegloss to read it")
        with gzip.open(split_file(corpus, split), "rt", encoding="utf-8") as file:
            for _, rows in groupby(file, key=lambda line: line[: line.find('", "path"')]):
                yield list(rows)
    except (OSError, EOFError, ValueError, KeyError) as error:
        raise FileError(corpus, f"not a corpus ({error}); build one with `codegloss corpus`") from error


def read_labelled(corpus: Path) -> dict[str, list[str]]:
    """Return each project's labelled rows. A corpus need not have any."""
    found = read_projects(corpus, LABELLED) if split_file(corpus, LABELLED).exists() else ()
    return {project_of(rows): rows for rows in found}


def project_of(rows: Sequence[str]) -> str:
    return str(json.loads(rows[0])["repo"])


def decode(rows: Iterable[str]) -> list[Pair]:
    return [Pair.from_json(row) for row in rows]
