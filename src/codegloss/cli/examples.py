"""The examples at the end of each command's `--help`."""

EXAMPLES = {
    "summarize": ["src", "src/shop.py --sections", "src --html summaries.html", "- --language java < Shop.java"],
    "explain": ["src/shop.py::Cart.total", "src/Shop.java:42 --html evidence.html"],
    "write": ["src --diff", "src --sections --interactive", "src --update"],
    "check": ["src", "src --since main --no-mismatch", "src --coverage --fail-under 80"],
    "search": ['"retry a failed request" src', '"parse a date" --top 3 --format jsonl'],
    "similar": ["src/shop.py::Cart.total", "src/Shop.java:42 other-project"],
    "topics": ["src", "src --level module", "src --fit --html map.html"],
    "predict": ["test.jsonl.gz > predictions.jsonl"],
    "evaluate": ["test.jsonl.gz predictions.jsonl"],
    "corpus": ["--out corpus", "one-project another-project --out corpus"],
    "train": ["--on src --out my-model", "corpus --out my-model --examples 4000 --validation-examples 300"],
    "experiment": ["icser --preset smoke --out study", "topics --out study"],
}


def epilog(command: str) -> str:
    lines = (f"codegloss {command} {arguments}" for arguments in EXAMPLES[command])
    return "\n".join(["\b", "Examples:", *lines])  # \b keeps the lines from being rewrapped
