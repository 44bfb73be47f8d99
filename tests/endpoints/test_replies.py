import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegloss.summaries.replies import sentence_in


@pytest.mark.parametrize(
    "reply",
    [
        "Reads the file.",
        '"Reads the file."',
        "Sure! Here is the summary:\n\nReads the file. Let me know if you need more!",
        "Here's a one-sentence summary: Reads the file.",
        "**Summary:** Reads the `file`.",
        "## Summary\n\n- Reads the\n  file.",
        "<think>It opens things. Hmm.</think>\nReads the file.",
        "This function reads the file.",
        "The `read_all` method reads the file.",
        "```\nReads the file.\n```",
        '```python\ndef f(p):\n    """Reads the file.\n\n    Args:\n        p: x\n    """\n```\nI added a docstring.',
        'Certainly! Here it is:\n```python\ndef f(p):\n    """Reads the file."""\n```',
        "/**\n * Reads the file.\n * @param p the path\n */",
        "Reads the file.\n\n```python\nopen(p)\n```",
    ],
)
def test_the_sentence_is_found_in_a_chatty_reply(reply):
    assert sentence_in(reply) == ("Reads the file.", True)


@pytest.mark.parametrize(
    "reply",
    ["", " \n", "<think>Let me see", "Here is the summary:", "```python\ndef f():\n    pass\n```", "int x = 1;"],
)
def test_a_reply_without_a_sentence_gives_none(reply):
    assert sentence_in(reply)[0] == ""


def test_only_a_sentence_that_the_limit_cut_counts_as_cut():
    assert sentence_in("Reads the file and then", cut_off=True) == ("Reads the file and then", False)
    assert sentence_in("Reads the file. It also", cut_off=True) == ("Reads the file.", True)
    assert sentence_in("Reads the file\n\nIt also", cut_off=True) == ("Reads the file", True)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(['"""', "```", "\n", "/**", "*/", "<think>", "This function ", "a", ".", ": ", '"'])))
def test_any_reply_gives_one_line(parts):
    assert "\n" not in sentence_in("".join(parts))[0]
