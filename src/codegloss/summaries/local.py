"""The adapted model on the local 8-bit engine. Nothing is loaded until an answer is needed."""

import threading
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from codegloss.runtime.engine import Engine
from codegloss.runtime.folders import ModelFolder
from codegloss.runtime.prepare import Precision, prepared
from codegloss.storage import digest
from codegloss.summaries.adapted import AdaptedModel
from codegloss.summaries.prompt import Prompts

if TYPE_CHECKING:
    from codegloss.runtime.decoder import Network


class LocalModel(AdaptedModel):
    batch_size = 12  # a decoding step reads all the weights for however few answers; more would near 2 GB

    def __init__(
        self, folder: ModelFolder, threads: int, precision: Precision | None = None, reuse: bool = True
    ) -> None:
        """Without `reuse`, no request shares another's cache or uses a guess: the same answers, slowly."""
        super().__init__(folder.card)
        self.identity = digest(folder.weights_id(), folder.card, precision)
        self._folder, self._threads, self._precision, self._reuse = folder, threads, precision, reuse
        self._lanes = 1
        self._local = threading.local()

    def lanes(self, functions: int) -> int:
        """Two batches side by side keep the cores busier than one batch on all of them."""
        self._lanes = 2 if self._threads > 1 and functions > self.batch_size else 1
        self._local = threading.local()
        _ = self.prompts, self._network()  # in the calling thread, where Ctrl-C can interrupt a first use
        return self._lanes

    @cached_property
    def prompts(self) -> Prompts:
        return _prompts(self._prepared / "tokenizer.json")

    @property
    def engine(self) -> Engine:
        if not hasattr(self._local, "engine"):
            from codegloss.runtime.scheduler import LocalEngine

            self._local.engine = LocalEngine(self._network(), self.decoding, self.batch_size + 1, self._reuse)
        self._local.engine.decoding = self.decoding  # training tries several
        engine: Engine = self._local.engine
        return engine

    @cached_property
    def _prepared(self) -> Path:
        return prepared(self._folder, self._precision)

    def _network(self) -> Network:
        return _network(self._prepared, self._threads - self._lanes + 1)  # each lane's own thread works too


_prompts = lru_cache(1)(Prompts)


@lru_cache(1)
def _network(folder: Path, threads: int) -> Network:
    from codegloss.runtime.decoder import Network

    return Network(folder, threads)
