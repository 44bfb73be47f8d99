"""Training, on a model small enough to train in seconds, with the real tokenizer."""

import itertools
import json
import shutil

import pytest
import torch
import transformers

import codegloss
from codegloss.runtime.folders import BASES, Card, ModelFolder, download
from codegloss.training import loop
from codegloss.training.corpus import Folder, build_corpus
from codegloss.training.examples import Example
from codegloss.training.network import load_trainable, loss_of, save_adapter
from codegloss.training.recipe import Recipe
from codegloss.training.runs import train_on_corpus

VERBS, NOUNS = ["open", "close", "read", "sort", "send", "copy"], ["file", "list", "page", "user", "queue", "table"]


def module(adjective):
    template = 'def {0}_{2}_{1}(item):\n    """Quickly {0} the {2} {1}."""\n    return {0}_{2}_file(item.{1})\n'
    return "".join(template.format(verb, noun, adjective) for verb, noun in itertools.product(VERBS, NOUNS))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlamaConfig(
        **sizes, num_key_value_heads=1, vocab_size=49152, tie_word_embeddings=True, initializer_range=0.2
    )
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    shutil.copyfile(download(*BASES["small"]) / "tokenizer.json", folder / "tokenizer.json")
    save_adapter(load_trainable(folder, None, 4), folder)
    Card("tiny", "none").save(folder)
    return folder


def test_tasks_in_one_sequence_do_not_see_each_other(tiny):
    model, prefix, tasks = load_trainable(tiny, None, 4), [1, 50, 60, 70], [([5, 6], [7, 8]), ([9], [10, 11])]
    apart = [loss_of(model, [Example.of(prefix, [task])]).item() for task in tasks]
    assert loss_of(model, [Example.of(prefix, tasks)]).item() == pytest.approx(sum(apart) / 2, abs=0.02)


def test_an_interrupted_pass_ends_with_the_same_weights(tiny, tmp_path, monkeypatch):
    examples = [Example.of([1, n], [([5], [n + 1, 198])]) for n in range(100, 112)]
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def fit(name):
        model = load_trainable(tiny, tiny, 4)
        loop.fit(model, examples, [], loop.Schedule(1e-2, 0, 10), tmp_path / name)
        return torch.cat([weight.flatten() for weight in model.parameters() if weight.requires_grad])

    whole, steps = fit("whole.pt"), []

    def loss_until_the_fourth_step(*arguments):
        steps.append(None)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return loss_of(*arguments)

    monkeypatch.setattr(loop, "loss_of", loss_until_the_fourth_step)
    with pytest.raises(KeyboardInterrupt):
        fit("broken.pt")
    assert torch.equal(fit("broken.pt"), whole)
    assert len(steps) == 7


def test_both_stages_give_a_model_that_learnt_and_runs(tiny, tree):
    root = tree({f"{name}/a.py": module(name) for name in ("red", "blue", "green", "black")})
    folders = [Folder(root / "red"), Folder(root / "blue"), Folder(root / "green"), Folder(root / "black", "valid")]
    build_corpus(folders, root / "corpus", 1, lambda: None)
    recipe = Recipe(100, 20, 4, learning_rate=1e-2, batch_tokens=150)
    report = train_on_corpus(root / "corpus", ModelFolder.find(tiny), True, recipe, root / "model", 2)
    assert list(report["with context"])[:4] == ["draft", "extra training", "focuses", "focuses and lookups"]
    assert Card.load(root / "model").heads and Card.load(root / "model").confidence
    summaries = codegloss.summarize(root / "black", model=root / "model")
    assert sum("Quickly" in summary.summary for summary in summaries) > len(summaries) / 2


def test_train_on_a_project(tree, command):
    root = tree({"app/a.py": module("red")})
    done = command(
        "train", "--on", "app", "--out", "mine", "--model", "small", "--examples", 3, "--validation-examples", 3
    )
    assert list(json.loads(done.stdout)["smoothed BLEU"]) == ["before", "after", "gain"]
    assert ModelFolder.find(root / "mine").weights_id() != ModelFolder.find("small").weights_id()
    assert "already holds a model" in command("train", "--on", "app", "--out", "mine", "--model", "small").stderr
