"""Turn the opening of a doc comment into one plain sentence."""

import html
import re

from codegloss.comments.headings import KIND_OF_TITLE, UNDERLINE

_PARAGRAPH_END = re.compile(r"\n\s*\n|<(?:p|pre|ul|ol|dl|table|h\d|blockquote)\b[^<>]*>|</p>", re.IGNORECASE)
_OPENING_TAGS = re.compile(r"(?:\s*<(?:p|div)\b[^<>]*>)*\s*", re.IGNORECASE)
_HTML = "a|b|big|br|cite|code|dfn|div|em|font|i|img|kbd|li|samp|small|span|strong|sub|sup|tt|u|var"
_MARKUP = re.compile(
    r"\{@(?P<tag>\w+)\s*(?P<body>(?:[^{}]|\{[^{}]*\})*)\}"
    r"|(?::[\w:-]+:)?(?P<ticks>`{1,3})(?P<quoted>[^`]+)(?P=ticks)_{0,2}"
    r"|\b[BCILU]\{(?P<epytext>[^{}]*)\}"
    r"|\[(?P<label>[^\[\]]+)\]\((?:https?:|#)[^()\s]*\)"
    r"|(?<![\w*])(?P<stars>\*{1,2})(?P<stressed>\w(?:[^*,]*[\w.])?)(?P=stars)(?![\w*])"
    rf"|(?P<html></?(?i:{_HTML})(?:\s[^<>]*)?/?>)(?<!\w<[A-Z]>)"  # `List<B>` is a type
    r"|(?P<entity>&#?\w+;)"
)
_LINK = re.compile(r"([^\s(]*(?:\([^)]*\))?)\s*(.*)")
_TARGET = re.compile(r"(.+?)\s+<[^<>]+>")
_STOP = re.compile(r"[.!?](?=\s)|。")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|eg|ie|vs|cf|approx|resp|incl|viz|w\.r\.t|a\.k\.a|al)|\.\.|\s)\.$", re.I)
_BLOCK_START = re.compile(r"\s*(?:@\w|:\w[^:`]*:(?!`)|:(?:param|return)|>>>|\.\. |```)")


def first_sentence(text: str) -> str:
    """Return the first sentence on one line, with the words of any inline markup but not the markup."""
    opening = _OPENING_TAGS.match(text)
    paragraph = _PARAGRAPH_END.split(text[opening.end() if opening else 0 :], maxsplit=1)[0]
    plain = " ".join(_MARKUP.sub(_words_of, " ".join(paragraph.split())).split())
    for stop in _STOP.finditer(plain):
        head, rest = plain[: stop.end()], plain[stop.end() + 1 :]
        goes_on = rest[:1].islower() and (head.endswith("etc.") or stop[0] in "!?")
        if not (goes_on or _ABBREVIATION.search(head[-8:]) or (head.count("(") > head.count(")") and ")" in rest)):
            return head
    return plain


def summary_of(doc: str, language: str) -> str:
    """Return a doc comment's first sentence, or "" if it opens with a section or inherits its text."""
    lines, kept = doc.strip().split("\n"), []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not line.strip() or _BLOCK_START.match(line) or (language == "python" and _is_heading(line, following)):
            break
        kept.append(line)
    text = "\n".join(kept)
    return "" if text.startswith("{@inheritDoc") else first_sentence(re.split(r"\s[@:](?:param|return)", text)[0])


def _is_heading(line: str, following: str) -> bool:
    title, colon, _ = line.strip().partition(":")
    return bool(UNDERLINE.match(line) or ((colon or UNDERLINE.match(following)) and title.lower() in KIND_OF_TITLE))


def _words_of(markup: re.Match[str]) -> str:
    if markup["tag"]:
        return _inline_tag_words(markup["tag"], markup["body"].strip())
    if quoted := markup["quoted"] or markup["epytext"]:
        if labelled := _TARGET.fullmatch(quoted):
            return labelled[1]
        is_role = markup[0].startswith(":")
        return quoted.rpartition(".")[2].lstrip("~") if is_role and quoted[0] == "~" else quoted.lstrip(".!" * is_role)
    if markup["entity"]:
        return html.unescape(markup["entity"])
    if markup["html"]:
        return " " if markup["html"].lower().startswith(("<br", "<li")) else ""
    return markup["label"] or markup["stressed"] or ""


def _inline_tag_words(tag: str, body: str) -> str:
    if tag in ("link", "linkplain", "value") and (link := _LINK.match(body)):
        return _MARKUP.sub(_words_of, link[2]) or link[1].lstrip("#").replace("#", ".")
    if tag == "return":
        return f"Returns {_MARKUP.sub(_words_of, body)}."
    return body
