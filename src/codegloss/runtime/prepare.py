"""First use: merge an adapter into its base, quantise the result, and keep it in the user's cache."""

import json
import logging
import shutil
import zlib
from pathlib import Path
from typing import Literal

import numpy as np

from codegloss.errors import CodeglossError, FileError
from codegloss.runtime.folders import ModelFolder
from codegloss.storage import Store, cache_folder, stamp

Precision = Literal["int8", "uint8", "float32"]  # of the weights
GRAPH_VERSION = 1
_INVENTORY = "inventory.json"
_log = logging.getLogger("codegloss")


def prepared(model: ModelFolder, precision: Precision | None = None) -> Path:
    """Return the folder of the runnable model, building it if it is missing or damaged."""
    precision = precision or safe_precision()
    folder = cache_folder("models") / f"{model.weights_id()}-{precision}-{GRAPH_VERSION}"
    if not _is_whole(folder):
        from filelock import FileLock

        try:
            with FileLock(folder.with_suffix(".lock")):
                if not _is_whole(folder):
                    _build(model, precision, folder)
        except OSError as error:
            cause = error.strerror or error
            raise CodeglossError(f"{folder.parent}: {cause}; set CODEGLOSS_CACHE to a folder with room") from error
    return folder


def safe_precision() -> Precision:
    """Without VNNI, x86 sums pairs of unsigned-by-signed products in 16 bits, which saturates. Try it and see."""
    from codegloss.runtime.onnx_session import open_session

    store, key = Store("runtime"), f"saturation probe {GRAPH_VERSION}"
    if not (probe := store.get(key)):  # kept because importing onnx is slow
        from codegloss.runtime.graph import integer_product

        store.put(key, probe := integer_product())
    inputs = {"a": np.full((4, 64), 255, np.uint8), "b": np.full((64, 16), 127, np.int8)}
    return "int8" if (open_session(probe, 1).run(None, inputs)[0] == 255 * 127 * 64).all() else "uint8"


def _build(model: ModelFolder, precision: Precision, folder: Path) -> None:
    from safetensors import SafetensorError

    from codegloss.runtime.graph import write_decoder
    from codegloss.runtime.weights import RotatedWeights

    _log.info("Preparing %s for this machine. This happens once.", model.card.base)
    base, draft = model.base(), folder.with_suffix(".partial")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(base / name, draft / name)
    try:
        write_decoder(RotatedWeights(base, model.adapter), precision, draft)
    except (SafetensorError, ValueError, KeyError) as error:
        raise FileError(base, f"damaged, or not the checkpoint that {model.adapter} adapts: {error}") from error
    inventory = {file.name: [_checksum(file), *stamp(file)] for file in draft.iterdir()}
    (draft / _INVENTORY).write_text(json.dumps(inventory))
    draft.rename(folder)


def _is_whole(folder: Path) -> bool:
    """Trust a file that has not been touched since it was written; read any other through."""
    try:
        inventory = json.loads((folder / _INVENTORY).read_text())
        return bool(inventory) and all(
            list(stamp(folder / name)) == stamped or _checksum(folder / name) == checksum
            for name, (checksum, *stamped) in inventory.items()
        )
    except OSError, ValueError, AttributeError, TypeError:
        return False


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
