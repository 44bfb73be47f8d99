"""Say what each Python or Java function does, and show the code behind each word."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from codegloss.api.check import check as check
    from codegloss.api.evaluate import evaluate as evaluate
    from codegloss.api.explain import Explanation as Explanation
    from codegloss.api.explain import explain as explain
    from codegloss.api.predict import predict as predict
    from codegloss.api.records import Focus as Focus
    from codegloss.api.records import Summary as Summary
    from codegloss.api.search import Hit as Hit
    from codegloss.api.search import search as search
    from codegloss.api.search import similar as similar
    from codegloss.api.summarize import summarize as summarize
    from codegloss.api.summarize import summarize_text as summarize_text
    from codegloss.api.topic_records import Profile as Profile
    from codegloss.api.topic_records import Topic as Topic
    from codegloss.api.topics import topics as topics
    from codegloss.comments.findings import Finding as Finding
    from codegloss.errors import CodeglossError as CodeglossError
    from codegloss.errors import FileError as FileError
    from codegloss.summaries.deletion import NeedsValidSyntax as NeedsValidSyntax
    from codegloss.summaries.protocol import Sentence as Sentence
    from codegloss.summaries.protocol import Summarizer as Summarizer

# Each name is imported on first use, so that the command line starts quickly.
_MODULES = {
    "CodeglossError": "errors",
    "Explanation": "api.explain",
    "FileError": "errors",
    "Finding": "comments.findings",
    "Focus": "api.records",
    "Hit": "api.search",
    "NeedsValidSyntax": "summaries.deletion",
    "Profile": "api.topic_records",
    "Sentence": "summaries.protocol",
    "Summarizer": "summaries.protocol",
    "Summary": "api.records",
    "Topic": "api.topic_records",
    "check": "api.check",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "predict": "api.predict",
    "search": "api.search",
    "similar": "api.search",
    "summarize": "api.summarize",
    "summarize_text": "api.summarize",
    "topics": "api.topics",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'codegloss' has no attribute {name!r}")
    return getattr(import_module(f"codegloss.{_MODULES[name]}"), name)
