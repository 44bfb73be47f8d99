"""`--topic`: which functions of a catalog are mainly about a shipped topic."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from codegloss.errors import CodeglossError
from codegloss.retrieval.catalog import Catalog
from codegloss.settings import Settings
from codegloss.source.project import project_root
from codegloss.source.words import stem
from codegloss.storage import Store, digest, stamp
from codegloss.topic_model.shipped import SHIPPED, TopicModel, topic_weights


def topics_meant(topic: int | str) -> dict[int, Sequence[str]]:
    """Return the topic with this id, or all that have this word."""
    asked, words = stem(str(topic).strip().lower()), TopicModel.load().words
    if found := {number: own for number, own in enumerate(words) if asked in (str(number), *map(stem, own))}:
        return dict(found)
    raise CodeglossError(
        f"no topic has the id or word {topic!r}; `codegloss topics PATH --top {len(words)}` lists them"
    )


def heaviest_topics(path: Path, files: Sequence[str], catalog: Catalog, settings: Settings) -> NDArray[np.intp]:
    """Return each row's heaviest topic, as `topics` gives it for the same path."""
    store, key = Store("search", settings.cache), f"topics {digest(str(path.resolve()))}"
    version = catalog.version, [stamp(file) for file in sorted(SHIPPED.iterdir())], settings.context
    kept: tuple[object, NDArray[np.intp]] | None = store.load(key)
    if not (kept and kept[0] == version):
        from codegloss.retrieval.projects import FileReader  # the parsers are slow to import

        reader = FileReader(project_root(path), settings.cache)
        functions = [function for file in files for function in reader((path / file).resolve()).functions()]
        if len(functions) != len(catalog.labels):
            raise CodeglossError(f"{path} changed while it was read; run the command again")
        store.save(key, kept := (version, topic_weights(functions, settings.context).weights.argmax(axis=1)))
    return kept[1]
