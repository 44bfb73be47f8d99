"""`write --interactive`: show each comment, and let the user accept, edit or skip it."""

import difflib
import sys

from codegloss.cli.output import say
from codegloss.comments.change import Proposal, edit_of
from codegloss.comments.jobs import FilePlan, WriteOptions
from codegloss.comments.wording import Wording

_SHOWN_CHARACTERS = 1500  # of a long function


class Reviewer:
    def __init__(self, options: WriteOptions) -> None:
        self._options = options
        self.stopped = False

    def __call__(self, plan: FilePlan, proposal: Proposal) -> Proposal | None:
        while not self.stopped:
            self._show(plan, proposal)
            answer = self._ask("[a]ccept, [e]dit, [s]kip or [q]uit? ").lower()[:1]
            if answer in ("a", "y"):
                return proposal
            if answer in ("s", "n"):
                return None
            if answer == "e":
                proposal = self._edited(proposal)
                return None if self.stopped else proposal
            self.stopped |= answer == "q"
        return None

    def _show(self, plan: FilePlan, proposal: Proposal) -> None:
        function, text, edit = proposal.job.function, plan.source.text, edit_of(plan, proposal, self._options)
        start = text.rfind("\n", 0, min(edit.start, function.offset)) + 1
        end = max(edit.end, min(function.offset + len(function.code), edit.end + _SHOWN_CHARACTERS))
        new = text[start : edit.start] + edit.text + text[edit.end : end]
        say("")
        say(f"{function.path}:{function.line}: {function.name}")
        for line in difflib.ndiff(text[start:end].split("\n"), new.split("\n")):
            if not line.startswith("?"):
                say(line.expandtabs(4))

    def _edited(self, proposal: Proposal) -> Proposal:
        say("Type new text, or press Enter to keep it.")
        old = proposal.wording
        summary = old.summary and self._retyped("summary", old.summary)
        texts = {item: self._retyped(item.name or item.kind, text) for item, text in old.descriptions.items()}
        new = Wording(summary, texts)
        return proposal._replace(wording=new, edited=new != old)

    def _retyped(self, label: str, text: str) -> str:
        say(f"{label}: {text}")
        return self._ask("> ") or text

    def _ask(self, prompt: str) -> str:
        """Prompt on standard error, so that a patch on standard output stays clean. The end of input quits."""
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        self.stopped |= not line
        return line.strip()
