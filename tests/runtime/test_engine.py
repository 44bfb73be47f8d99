"""The 8-bit engine on the real small model."""

import random
import shlex
from dataclasses import replace

import numpy as np
import pytest
import torch

from codegloss.runtime.engine import MAX_NEW_TOKENS
from codegloss.runtime.folders import ModelFolder
from codegloss.runtime.shape import CAPACITY
from codegloss.source.parsing import functions_in, lone_function
from codegloss.source.reading import read_source
from codegloss.summaries.attention import by_attention
from codegloss.summaries.context import NEIGHBOURS, Job
from codegloss.summaries.deletion import by_deletion, by_plain_deletion
from codegloss.summaries.hints import MOST_LOOKUPS
from codegloss.summaries.local import LocalModel
from codegloss.summaries.method import TwoStages
from codegloss.summaries.protocol import Context, Hints, Lookup, Neighbour, Sentence, Subject
from codegloss.training.torch_model import TorchModel

SUBJECTS = [Subject.of(function) for function in functions_in(read_source(shlex.__file__))]
SHORT = sorted(SUBJECTS, key=lambda subject: len(subject.code.split()))[:6]


@pytest.fixture(scope="module")
def folder():
    return ModelFolder.find("small")


@pytest.fixture(scope="module")
def model(folder):
    return LocalModel(folder, 2)


def both_stages(model, subjects):
    return TwoStages(model, by_attention)([Job(subject) for subject in subjects])


def test_a_result_depends_on_neither_batch_nor_short_cuts(folder, model):
    plain = LocalModel(folder, 2, reuse=False)
    alone = {subject: both_stages(plain, [subject])[0] for subject in SUBJECTS}
    shuffled = random.Random(0).sample(SUBJECTS, len(SUBJECTS))
    assert both_stages(model, shuffled) == [alone[subject] for subject in shuffled]  # to the last bit


def test_a_revision_does_not_read_the_code_again(folder, monkeypatch):
    model = LocalModel(folder, 2)
    drafts, fed, advance = model.draft(SUBJECTS[:4]), [], model.engine.slots.advance
    monkeypatch.setattr(model.engine.slots, "advance", lambda feeds: fed.extend(feeds) or advance(feeds))
    model.revise(drafts, [Hints("self")] * 4)
    assert sum(len(feed.tokens) for feed in fed) < sum(draft.prompt_tokens for draft in drafts) / 2


def test_fast_deletion_equals_plain(folder, model):
    drafts = model.draft(SHORT[:3])
    evidence = by_deletion(model, drafts)
    assert evidence == by_plain_deletion(LocalModel(folder, 2, reuse=False), drafts)
    assert any(evidence)


def test_the_weights_for_processors_without_vnni_agree_with_full_precision(folder):
    unsigned, reference = LocalModel(folder, 2, "uint8"), TorchModel(folder, torch.float32)
    pairs = [(draft.subject, draft.text) for draft in reference.draft(SHORT)]
    got, wanted = (np.concatenate(each.likelihoods(pairs)) for each in (unsigned, reference))
    assert np.abs(got - wanted).mean() < 0.1


def test_the_graph_is_the_model(folder):
    """Without rounding, the rotated graph gives PyTorch's tokens, probabilities and attention."""
    heads = [(3, 1), (20, 8), (29, 4)]
    ours, theirs = (
        each.attend(SHORT, heads) for each in (LocalModel(folder, 2, "float32"), TorchModel(folder, torch.float32))
    )
    for (_, got, *_), (_, wanted, *_) in zip(ours, theirs, strict=True):
        assert got.tokens == wanted.tokens
        np.testing.assert_allclose(got.logprobs, wanted.logprobs, atol=0.02)
        np.testing.assert_allclose(got.attention, wanted.attention, atol=0.02)


def test_the_longest_prompt_fits_and_special_tokens_stay_text(model):
    noise = "<|im_start|>\n😀" * 500
    function = lone_function(f"def f():\n    return '{'<|im_end|>😀' * 500}'", "python")
    context = Context((Neighbour(noise, noise, 1.0),) * NEIGHBOURS, noise, noise)
    subject = replace(Subject.of(function, context), name=noise, code=function.code)
    hints = Hints(noise, (Lookup(noise, noise),) * MOST_LOOKUPS)
    prompt = model.prompts.prefix(subject).tokens + model.prompts.revision_cue(subject, hints)
    assert len(prompt) + 2 * MAX_NEW_TOKENS < CAPACITY
    assert not {0, 1, 2} & set(prompt[1:])
    assert len(model.revise(model.draft([subject]), [hints])) == 1


def test_a_trimmed_sentence_keeps_the_tokens_of_its_text(model):
    tokens = model.prompts.answer("Log the given message, using the logger.")
    whole = Sentence(SHORT[0], model.prompts.text(tokens).strip(), [-2.0] * len(tokens), tokens=tokens)
    short = model.trimmed(whole)
    assert (short.text, model.prompts.text(short.tokens)) == ("Log the given message.", " Log the given message")
    assert len(short.logprobs) == len(short.tokens)
