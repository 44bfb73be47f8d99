"""Find the one sentence that was asked for in whatever a chat model replied."""

import re

from codegloss.comments.prose import first_sentence

_THINKING = re.compile(r"(?s)^.*</think>|<think>.*")
_DOC_COMMENT = re.compile(r"(?s)(?:\"\"\"|'''|/\*\*)(.*?)(?:\"\"\"|'''|\*/|\Z)")
_FENCED = re.compile(r"(?s)```[^\n`]*\n(.*?)(?:```|\Z)")
_CODE = re.compile(r"(?m)^\s*(?:(?:async )?def |@\w)|[;{}]\s*$")
_ASIDE = re.compile(r"(?im)^(?:#+ .*|.*:\**[ \t]*)$|^(?:sure|certainly|of course|ok|okay)\b[!.,]")
_LABEL = re.compile(r"(?i)^(?:[-*>#] )?\**(?:summary|docstring|sentence|answer|description|here(?:'s| is) [^:]*):\**\s")
_QUOTED = re.compile(r"[\"“'](.+[.!?])[\"”'](?:\s.*)?|[\"“]([^\"]+)[\"”]\.?")
_SUBJECT = re.compile(
    r"^(?:This|The) (?:[\w.()]+ )?(?:function|method|constructor)(?: [\w.()]+)?? (?=[a-z]+s\b)(?!is\b)"
)


def sentence_in(reply: str, cut_off: bool = False) -> tuple[str, bool]:
    """Return the reply's first real sentence, or "" if it has none, and whether that sentence is whole."""
    text = _THINKING.sub("", reply).strip()
    prose = _ASIDE.sub("", _FENCED.sub("\n\n", text)).strip()
    if (comment := _DOC_COMMENT.search(text)) and (not prose or comment[0] in prose or text.startswith("```")):
        prose = re.sub(r"(?m)^[ \t*]*(?:[@:]\w.*)?", "", comment[1])
    elif not prose and (fenced := _FENCED.search(text)):
        prose = fenced[1]
    paragraph = prose.strip().split("\n\n")[0]
    if _CODE.search(paragraph):
        return "", True
    paragraph = _LABEL.sub("", " ".join(paragraph.split())).removeprefix("- ")
    if quoted := _QUOTED.fullmatch(paragraph):
        paragraph = quoted[1] or quoted[2]
    sentence = first_sentence(paragraph)
    whole = not cut_off or sentence.endswith((".", "!", "?")) or not text.endswith(paragraph[-20:])
    if subject := _SUBJECT.match(sentence):
        sentence = sentence[subject.end()].upper() + sentence[subject.end() + 1 :]
    return sentence, whole
