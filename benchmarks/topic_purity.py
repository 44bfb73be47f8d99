"""Do the shipped topics tell packages apart when their comments are gone?

python benchmarks/topic_purity.py FOLDER...

Each package is copied without its comments and labelled on its own. Equally many functions of each are then grouped
by their heaviest topic; purity is the share that belongs to the commonest package of its group.
"""

import ast
import random
import re
import sys
import tempfile
from pathlib import Path

import codegloss
from codegloss.api.topics import survey
from codegloss.errors import ignore
from codegloss.settings import Settings
from codegloss.source.reading import read_source
from codegloss.source.walk import source_files
from codegloss.topic_model.scores import purity
from codegloss.topic_model.shipped import topic_weights

SAMPLE = 500
JAVA = re.compile(r"""("(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)


def without_comments(file: Path) -> str:
    source = read_source(file)
    if source.language == "java":
        return JAVA.sub(r"\1 ", source.text)
    module = ast.parse(source.text)
    for node in ast.walk(module):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant(...)
    return ast.unparse(module)


def main(folders: list[Path]) -> None:
    chance, packages, heaviest = random.Random(0), [], {"with context": [], "without context": []}
    for folder in folders:
        with tempfile.TemporaryDirectory() as bare:
            for file in source_files([folder], ["test/", "tests/", "*.test/", "it/"], ignore):
                (copy := bare / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
                try:
                    copy.write_text(without_comments(file), "utf-8")
                except codegloss.FileError, SyntaxError:
                    continue
            found = survey([bare], Settings(), on_error=ignore)
        rows = chance.sample(range(len(found.functions)), SAMPLE)
        packages += [folder.name] * SAMPLE
        alone = topic_weights([found.functions[row] for row in rows], context=False).weights
        heaviest["with context"] += found.weights[rows].argmax(axis=1).tolist()
        heaviest["without context"] += alone.argmax(axis=1).tolist()
        shares = "; ".join(f"{topic.weight:.0%} {' '.join(topic.words[:4])}" for topic in found.shares(3))
        print(f"{folder.name} ({len(found.functions):,} functions): {shares}", flush=True)
    heaviest["shuffled"] = chance.sample(heaviest["with context"], len(packages))
    for name, topics in heaviest.items():
        print(f"purity {name}: {purity(topics, packages):.3f}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
