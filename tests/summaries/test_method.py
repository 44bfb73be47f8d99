"""The method, on a summarizer whose reasons are known."""

import random
import re
from dataclasses import replace

import pytest

from codegloss.api.session import Session
from codegloss.api.summarize import functions_under
from codegloss.errors import fail
from codegloss.settings import Settings
from codegloss.source.function import Span
from codegloss.source.parsing import lone_function
from codegloss.summaries.attention import by_attention
from codegloss.summaries.confidence import DEFAULT_MIN_CONFIDENCE
from codegloss.summaries.context import Job
from codegloss.summaries.evidence import trace
from codegloss.summaries.method import TwoStages
from codegloss.summaries.protocol import Hints, Lookup, Sentence, Subject, Summarizer
from codegloss.summaries.sentences import finish, meaningful_words, unsure_clause

CODE = """
def run(path):
    return compress(path)

def compress(data):
    return deflate(data)
"""


class Caller(Summarizer):
    """Names the last function that the code calls."""

    has_attention = True
    batch_size = 3

    def __init__(self, identity):
        self.identity, self.drafted, self.hints = identity, [], []

    def lanes(self, functions):
        return 2

    def draft(self, subjects):
        self.drafted += [subject.name for subject in subjects]
        return list(map(self.sentence, subjects))

    def sentence(self, subject):
        calls = list(re.finditer(r"(?<!def )\b\w+(?=\()", subject.code))
        if not calls:
            return Sentence(subject, "It does")
        return Sentence(subject, f"It does {calls[-1][0]}", attended={calls[-1][0]: Span(*calls[-1].span())})

    def revise(self, drafts, hints):
        self.hints += hints
        return [Sentence(draft.subject, f"{draft.text} well") for draft in drafts]


@pytest.fixture
def summarize(tree, tmp_path):
    def run(code, only=slice(None), **settings):
        file, model = tree({"a.py": code}) / "a.py", Caller(str(tmp_path))
        functions = functions_under([file], [], fail)[only]
        return list(Session(Settings(**settings), [file], model).summaries(functions)), model

    return run


def test_the_papers_meaningful_words():
    words = meaningful_words("Return the preferred language for the given application.")
    assert list(words) == ["return", "preferred", "language", "given", "application"]


def test_focuses_lead_to_the_callees_own_draft(summarize):
    (run,), model = summarize(CODE, slice(1))
    assert (run.draft, run.summary) == ("It does compress.", "It does compress well.")
    assert [(focus.words, focus.text, focus.start, focus.end) for focus in run.focuses] == [
        (("compress",), "compress", (2, 11), (2, 19))
    ]
    assert model.hints == [Hints("compress", (Lookup("compress(data)", "It does deflate."),), ((26, 34),))]


@pytest.mark.parametrize(("revision", "summary"), [("lookups", "Sure."), ("plain", "Unsure.")])
def test_a_less_likely_revision_stands_only_in_the_papers_form(summarize, monkeypatch, revision, summary):
    monkeypatch.setattr(Caller, "sentence", lambda _, subject: Sentence(subject, "Sure", [-0.5, -0.5, -0.5]))
    monkeypatch.setattr(Caller, "revise", lambda _, drafts, __: [Sentence(d.subject, "Unsure", [-1]) for d in drafts])
    assert summarize(CODE, revision=revision)[0][0].summary == summary


def test_a_callee_is_drafted_once(summarize):
    assert summarize(CODE)[1].drafted == ["run", "compress"]


def test_the_plain_revision_and_none(summarize):
    assert [each[:2] for each in summarize(CODE, revision="plain")[1].hints] == [("compress", ()), ("deflate", ())]
    (run, _), model = summarize(CODE, interpreter="none")
    assert (run.summary, run.focuses, model.hints) == (run.draft, (), [])


def test_deletion_finds_every_expression_that_loses_a_word(summarize):
    (run,), _ = summarize(CODE, slice(1), interpreter="deletion")
    assert [focus.text for focus in run.focuses] == ["compress", "compress(path)"]


def test_the_cache_follows_content_not_layout(summarize):
    summarize(CODE)
    (run, _), model = summarize("# moved\n" + CODE.replace("    ", "\t").replace(":\n", ":\n\n"))
    assert (model.drafted, run.focuses[0].start, run.focuses[0].text) == ([], (5, 8), "compress")
    assert summarize(CODE.replace("deflate", "shrink"))[1].drafted == ["run", "compress"]
    assert summarize(CODE, cache=False)[1].drafted == ["run", "compress"]


def test_results_keep_their_order_whatever_is_cached(summarize):
    chance = random.Random(0)
    for _ in range(8):
        numbers = chance.sample(range(60), chance.randint(1, 40))
        summaries, _ = summarize("".join(f"def f{n}():\n    g{n}()\n" for n in numbers))
        assert [summary.draft for summary in summaries] == [f"It does g{n}." for n in numbers]


@pytest.mark.parametrize(
    ("text", "complete", "sentence"),
    [
        ("Return the name", True, "Return the name."),
        ("+ The value is sanitized.", True, "The value is sanitized."),
        ("* __init__ sets it up.", True, "__init__ sets it up."),
        ("Return the point (0, 0) as a list of list.", True, "Return the point (0, 0) as a list of list."),
        ("Get the the name of the user of the user of the user.", True, "Get the name of the user."),
        ("Sort keys, values, values, values, values, values", True, "Sort keys, values."),
        ("Open the file and read all of its lines into the", False, "Open the file."),
        ("Parse the header (which may be", False, "Parse the header."),
        ("Ring\x07 the\nbell \ufffd", True, "Ring the bell."),
    ],
)
def test_finish(text, complete, sentence):
    assert finish(text, complete) == sentence


@pytest.mark.parametrize(
    ("text", "logprob", "kept"),
    [
        ("Log the given message, using the logger.", -2, "Log the given message"),
        ("Log the given message, using the logger.", -0.5, None),
        ("Return the user name, or None if unset.", -2, "Return the user name"),
        ("Store the given host, port and timeout.", -2, None),
        ("Accept any given list, tuple, or set of keys.", -2, None),
        ("Convert a number, string or list to bytes.", -2, None),
        ("Sort the keys (by name, ignoring case) in place.", -2, None),
    ],
)
def test_only_an_unsure_afterthought_is_dropped(text, logprob, kept):
    pieces = re.findall(r" ?\w+|\W", text)
    at = unsure_clause(pieces, [logprob] * len(pieces))
    assert (at and "".join(pieces[:at])) == kept


def test_evidence_covers_only_what_is_left_of_a_trimmed_draft(monkeypatch):
    monkeypatch.setattr(Caller, "sentence", lambda _, subject: Sentence(subject, "Run jobs, using threads", [-0.5]))
    monkeypatch.setattr(Caller, "revise", lambda _, drafts, __: [Sentence(d.subject, "Unsure", [-1]) for d in drafts])
    monkeypatch.setattr(Caller, "trimmed", lambda _, sentence: replace(sentence, text="Run jobs"))
    model, job = Caller(""), Job(Subject.of(lone_function(CODE, "python")))
    (outcome,) = TwoStages(model, by_attention, settle=True)([job])
    of_draft, of_summary = ([each.word for each in found] for found in trace(model, outcome, by_deletion=False))
    assert (outcome.final.text, of_summary) == ("Run jobs", ["run", "jobs"]) and "threads" in of_draft


@pytest.mark.parametrize(("logprob", "passes"), [(-0.3, True), (-0.4, False)])
def test_a_model_without_calibration_can_pass_the_default_threshold(summarize, monkeypatch, logprob, passes):
    monkeypatch.setattr(Caller, "sentence", lambda _, subject: Sentence(subject, "Compress the path", [logprob]))
    (run,), _ = summarize(CODE, slice(1), interpreter="none")
    assert (run.confidence >= DEFAULT_MIN_CONFIDENCE) == passes
