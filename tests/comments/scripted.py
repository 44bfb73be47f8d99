"""A model that says what a test tells it to, and a short way to run `write` with it."""

import subprocess
from dataclasses import dataclass, field
from types import SimpleNamespace

from codegloss.api.write import plan_writing, write
from codegloss.comments.jobs import WriteOptions
from codegloss.comments.signature import items_of
from codegloss.errors import fail
from codegloss.source.words import split_words

DESCRIPTIONS = {"param": "the given {}", "returns": "the result", "yields": "each item", "raises": "if it goes wrong"}


@dataclass
class Scripted:
    summary: str = "Computes the answer"
    description: str | None = None
    confidence: dict[str, float] = field(default_factory=dict)  # by function name; otherwise 0.9
    asked: list[str] = field(default_factory=list)

    def summaries(self, functions, sections=False):
        for function in functions:
            self.asked.append(function.name)
            descriptions = {
                (item.kind, item.name): DESCRIPTIONS[item.kind].format(item.name.strip("*<>"))
                if self.description is None
                else self.description
                for item in (items_of(function) if sections else ())
            }
            confidence = self.confidence.get(function.name, 0.9)
            yield SimpleNamespace(summary=self.summary, confidence=confidence, descriptions=descriptions)

    def likelihoods(self, pairs):
        """Charge ten nats for each word that the code lacks."""
        return [-10.0 * len(set(split_words(sentence)) - set(split_words(each.code))) for each, sentence in pairs]


def run_write(path, model=None, on_error=fail, save=True, **options):
    chosen = WriteOptions(**options)
    plans = plan_writing([path], chosen, on_error=on_error)
    return list(write(plans, chosen, lambda: model or Scripted(), save=save, on_error=on_error))


def git(folder, *arguments, given=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, input=given, check=True, capture_output=True)


def commit(folder):
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Change")
