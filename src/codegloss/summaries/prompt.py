"""The one prompt format, for training and for inference.

The context and the code come first and each task is a short cue after them, so all tasks share one key-value cache.
"""

from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from codegloss.runtime.engine import Decoding
from codegloss.source.excerpt import squeeze
from codegloss.summaries.protocol import Hints, Part, Subject

# Hard limits in tokens. With the longest answer they fit the engine's capacity, whatever the text.
_LINE_LIMIT = 48
_NAME_LIMIT = 24
_CODE_LIMIT = 300
_FOCUS_LIMIT = 40
_PART_CUES = {"param": "Parameter {}:", "returns": "Return value:", "yields": "Yielded value:", "raises": "Raises {}:"}


class Prefix(NamedTuple):
    tokens: list[int]
    code_start: int  # in `tokens`
    code: str
    code_ends: list[int]  # where in `code` each of its tokens ends


class Prompts:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.encode_special_tokens = True  # a user's "<|im_end|>" is only text
        self._start: int = self._tokenizer.token_to_id("<|im_start|>") or 0
        (self._newline,), (self._full_stop,) = self._encode("\n"), self._encode(".")

    def decoding(self, full_stop_penalty: float) -> Decoding:
        return Decoding(self._newline, self._full_stop, full_stop_penalty)

    def prefix(self, subject: Subject) -> Prefix:
        context = subject.context
        lines = [
            *([f"Module: {context.module_purpose}"] if context.module_purpose else []),
            *([f"Class: {context.class_purpose}"] if context.class_purpose else []),
            *(f"{near.name} {near.closeness}: {near.summary}" for near in context.neighbours[::-1]),
            f"{subject.function.language} {subject.name}",
        ]
        head = [self._start, *(token for line in lines for token in self._line(line))]
        code = squeeze(subject.code)[: _CODE_LIMIT * 16]
        encoding = self._tokenizer.encode(code, add_special_tokens=False)
        ends = [end for _, end in encoding.offsets[:_CODE_LIMIT]]
        return Prefix([*head, *encoding.ids[:_CODE_LIMIT], self._newline], len(head), code, ends)

    def draft_cue(self, subject: Subject) -> list[int]:
        return [*self._encode(f"Summary of {subject.name.rpartition('.')[2]}")[:_NAME_LIMIT], *self._encode(":")]

    def revision_cue(self, subject: Subject, hints: Hints) -> list[int]:
        cue = self._line(f"Focus: {hints.focus}", _FOCUS_LIMIT)
        for signature, summary in hints.lookups:
            cue += self._encode(f"Calls {signature}")[:_NAME_LIMIT] + self._line(f": {summary}")
        return cue + self.draft_cue(subject)

    def part_cue(self, part: Part) -> list[int]:
        kind, name = part
        return self._encode(_PART_CUES[kind].format(name[:60]))

    def answer(self, text: str) -> list[int]:
        return self._line(f" {text}")

    def text(self, tokens: list[int]) -> str:
        """Return an answer's text with its leading space."""
        text: str = self._tokenizer.decode(tokens)
        return text.removesuffix("\n")

    def pieces(self, tokens: list[int]) -> list[str]:
        """Return what each token adds to an answer's text. Part of a character adds nothing."""
        stream = DecodeStream(skip_special_tokens=True)
        return [stream.step(self._tokenizer, token) or "" for token in tokens]

    def _line(self, text: str, limit: int = _LINE_LIMIT) -> list[int]:
        """Keep text on its line, so that a comment cannot pose as another part of the prompt."""
        return [*self._encode(text[: limit * 16].replace("\n", " "))[: limit - 1], self._newline]

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
