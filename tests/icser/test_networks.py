"""What makes each of the five models itself, and the search that they share."""

import copy
import random
from dataclasses import replace
from functools import cache
from itertools import product

import pytest
import torch

from codegloss.research.beam import beam_search
from codegloss.research.device import FAST_TYPE
from codegloss.research.folder import network_class
from codegloss.research.network import Example
from codegloss.research.sizes import ARCHITECTURES, Sizes
from codegloss.research.summarizer import ResearchModel
from codegloss.research.tree import label, sbt, tree_of, words_of
from codegloss.research.vocabulary import PAD
from codegloss.source.function import Span
from codegloss.source.parsing import lone_function
from codegloss.summaries.deletion import by_deletion, by_plain_deletion, mutants
from codegloss.summaries.protocol import Subject
from codegloss.training.icser.loop import fit
from codegloss.training.icser.plan import Plan
from codegloss.training.icser.toy import toy_rows

SMALL = Sizes(width=32, embedding=16, heads=2, feed_forward=64, summary_cap=32, rate=5e-3, batch=8, patience=999)
ROWS = random.Random(0).sample(toy_rows("python"), 8)
CODES = {
    "python": 'def first_name(self):\n    """Secret."""\n    # note\n    return self.userNames[0] + "é"',
    "java": '/** Secret. */\nString firstName() { // note\n return userNames[0] + "é"; }',
}


def subject_of(code, language="python"):
    return Subject.of(lone_function(code, language))


def untrained(architecture, sizes, rows=ROWS):
    torch.manual_seed(0)
    trees, summaries = [tree_of(subject_of(row.code)) for row in rows], [row.reference for row in rows]
    network = network_class(architecture).untrained(sizes, trees * 2, summaries * 2)
    sources = map(network.read, trees)
    return network, [Example(each, network.target(text, each)) for each, text in zip(sources, summaries, strict=True)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_t5):
    @cache
    def train(architecture):
        network, examples = untrained(architecture, replace(SMALL, checkpoints=("absent/folder/t5", str(tiny_t5))))
        fit(network, examples, examples, 200, 0, tmp_path_factory.mktemp("run") / "checkpoint.pt")
        return network.eval(), examples

    return train


def first_step(network, *streams):
    tokens = network.padded([[network.first]])
    with torch.no_grad():
        return network.decode(
            *network.encode(*(network.padded([each]) for each in streams)), tokens, tokens >= 0
        ).logprobs


@pytest.mark.parametrize("language", CODES)
def test_words_are_split_and_literals_replaced_and_no_comment_is_read(language):
    words = [token.text for token in words_of(tree_of(subject_of(CODES[language], language)))]
    assert "user names [ <number> ] + <string>" in " ".join(words) and not {"secret", "note"} & set(words)


@pytest.mark.parametrize("language", CODES)
def test_sbt_round_trips(language):
    nodes, above, rebuilt = tree_of(subject_of(CODES[language], language)), [], []
    flat = [token.text for token in sbt(nodes)]
    for bracket, name in zip(flat[::2], flat[1::2], strict=True):
        if bracket == "(":
            rebuilt.append((name, len(above)))
            above.append(name)
        else:
            assert (bracket, name) == (")", above.pop())
    assert not above and rebuilt == [(label(node), node.depth - nodes[0].depth) for node in nodes if node.kind]
    assert "Identifier_userNames" in flat and not any("_" in token.text for token in sbt(nodes, values=False))


def test_a_deletion_prunes_the_parsed_tree():
    subject = subject_of("def f(a):\n    return g(a) + 1")
    mutant = mutants(subject)[Span(subject.code.index("g("), subject.code.index(" + 1"))]
    assert [node.kind for node in tree_of(mutant) if node.kind][-3:] == ["ReturnStatement", "BinaryOperator", "Integer"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_model_overfits_a_small_set(trained, architecture):
    drafts = ResearchModel(trained(architecture)[0]).draft([subject_of(row.code) for row in ROWS])
    assert [draft.text.lower() for draft in drafts] == [row.reference.lower() for row in ROWS]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_bfloat16_writes_what_float32_does(trained, architecture):
    """T5's pieces are numbered past 256, where bfloat16 skips whole numbers."""
    exact, examples = trained(architecture)
    fast = copy.deepcopy(exact)
    fast.sizes = replace(fast.sizes, bfloat16=True)
    wanted, got = (beam_search(each, [example.input for example in examples], 2) for each in (exact, fast))
    assert [each.tokens for each in got] == [each.tokens for each in wanted]
    assert [sum(each.logprobs) for each in got] == pytest.approx([sum(each.logprobs) for each in wanted], abs=0.1)
    assert (got != wanted) == (torch.bfloat16 == FAST_TYPE)


@pytest.mark.parametrize("architecture", ARCHITECTURES[:4])
def test_only_codenn_ignores_the_order_of_tokens(trained, architecture):
    network, examples = trained(architecture)
    streams = examples[0].input.streams
    same = first_step(network, *streams).allclose(first_step(network, *(each[::-1] for each in streams)), atol=1e-4)
    assert same == (architecture == "codenn")


def test_deepcom_falls_back_to_a_nodes_type(trained):
    network, _ = trained("deepcom")
    (stream,) = network.read(tree_of(subject_of("def unheard_of(): pass"))).streams
    assert [network.code_words.words[number] for number in stream[:4]] == ["(", "FunctionDefinition", "(", "Identifier"]


def test_ast_attendgru_uses_both_encoders(trained):
    network, examples = trained("ast-attendgru")
    code, tree = examples[0].input.streams
    for other in ((code[:5], tree), (code, tree[:5])):
        assert not first_step(network, code, tree).allclose(first_step(network, *other), atol=1e-3)


def test_ncs_has_no_absolute_source_positions(trained):
    network, examples = trained("ncs")
    streams = examples[0].input.streams
    moved = first_step(network, *((PAD,) * 50 + each for each in streams))
    assert first_step(network, *streams).exp().allclose(moved[:, :-50].exp(), atol=1e-5)


def test_ncs_copies_a_word_outside_its_vocabulary(tmp_path):
    names = ["".join(letters) for letters in product("bcdfg", "aeiou", "klmn")]
    trees = [tree_of(subject_of(f"def get(self): return self.{name}")) for name in names]
    network = network_class("ncs").untrained(SMALL, trees, summaries := [f"Return the {name}." for name in names])
    examples = [
        Example(read := network.read(tree), network.target(text, read))
        for tree, text in zip(trees, summaries, strict=True)
    ]
    fit(network, examples, examples, 5, 0, tmp_path / "checkpoint.pt")
    (draft,) = ResearchModel(network).draft([subject_of("def get(self): return self.zebra")])
    assert draft.text == "return the zebra." and "zebra" not in network.summary_words


def logprobs_after(network, source, tokens):
    """Without any cached state, batching or padding."""
    fed = network.padded([[network.first, *tokens]])
    with torch.no_grad():
        return network.decode(*network.start([source]), fed, fed >= 0).logprobs


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_beam_of_one_is_greedy_and_a_wider_one_keeps_its_states_apart(trained, architecture):
    network, _ = trained(architecture)
    codes = [*(row.code for row in random.Random(1).sample(toy_rows("python"), 6)), CODES["python"]]
    sources = [network.read(tree_of(subject_of(code))) for code in codes]
    for source, narrow, wide in zip(sources, *(beam_search(network, sources, width) for width in (1, 4)), strict=True):
        greedy = []
        while network.end not in greedy and len(greedy) < SMALL.summary_cap:
            logprobs = logprobs_after(network, source, greedy)[-1]
            logprobs[[*network.never_written, *[network.end] * (not greedy)]] = -torch.inf
            greedy.append(int(logprobs.argmax()))
        assert narrow.tokens == greedy
        expected = logprobs_after(network, source, wide.tokens[:-1])[range(len(wide.tokens)), wide.tokens]
        assert wide.logprobs == pytest.approx(expected.tolist(), abs=1e-3)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_both_interpreters_work_and_focuses_survive_the_cap(trained, architecture):
    network, _ = trained(architecture)
    model = ResearchModel(network)
    drafts = model.draft([subject_of(row.code) for row in ROWS])
    assert by_deletion(model, drafts) == by_plain_deletion(model, drafts)
    assert all(
        draft.attended and draft.subject.code[slice(*span)].strip()
        for draft in drafts
        for span in draft.attended.values()
    )
    long = subject_of(code := "def f(a):\n" + "    a = 1\n" * 40 + "    return order")
    plain, focused = (network.read(tree_of(long), spans).streams[0] for spans in ([], [Span(len(code) - 5, len(code))]))
    assert SMALL.code_cap < len(plain) < len(focused)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_model_takes_steps_at_the_published_size(architecture, tmp_path):
    """T5 is the small checkpoint here, to spare the download."""
    sizes = replace(Plan("paper").sizes[architecture, "python"], warm_up=0, checkpoints=("google-t5/t5-small",))
    network, examples = untrained(architecture, sizes)
    first, *_, last = fit(network, examples, examples, 3, 0, tmp_path / "checkpoint.pt")
    assert last < first
