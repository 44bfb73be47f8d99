"""Model folders: an adapter, the card that says how to use it, and the checkpoint that it adapts."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from codegloss.errors import CodeglossError, FileError
from codegloss.storage import digest, stamp

FORMAT = 1
CARD = "codegloss.json"
RESEARCH_CARD = "summarizer.json"  # of a folder with one of ICSER's five summarizers instead
ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")
BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
SHIPPED = Path(__file__).parent.parent / "models"
BASES = {
    "default": ("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"),
    "small": ("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
}
_WIDTHS = {960: "default", 576: "small"}


@dataclass(frozen=True)
class Card:
    base: str  # a repository on huggingface.co
    revision: str
    heads: list[tuple[int, int]] = field(default_factory=list)  # layer and head; their attention gives the focuses
    full_stop_penalty: float = 0.0
    confidence: dict[str, float] = field(default_factory=dict)  # a logistic weight for each signal
    format: int = FORMAT

    def save(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self)) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Card:
        try:
            fields = json.loads((folder / CARD).read_text("utf-8-sig"))
            if fields["format"] != FORMAT:
                raise FileError(folder, f"a model of format {fields['format']}; upgrade codegloss to use it")
            return cls(**fields | {"heads": [(layer, head) for layer, head in fields["heads"]]})
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise FileError(folder / CARD, f"not a model card: {error}") from error


@dataclass(frozen=True)
class ModelFolder:
    adapter: Path
    card: Card
    local_base: Path | None = None

    @classmethod
    def find(cls, model: str | Path) -> ModelFolder:
        """Resolve `--model`: a shipped name, a folder that `train` wrote, or a folder with a plain base checkpoint."""
        if model in BASES:
            return cls(SHIPPED / model, Card.load(SHIPPED / model))
        folder = Path(model).resolve()
        if not folder.is_dir():
            raise CodeglossError(f"--model {model}: no such folder; the built-in names are {' and '.join(BASES)}")
        has_base = all((folder / name).is_file() for name in BASE_FILES)
        adapter = folder if (folder / CARD).exists() or not has_base else SHIPPED / _shipped_name(folder)
        if not all((adapter / name).is_file() for name in (CARD, *ADAPTER_FILES)):
            raise FileError(model, f"neither a model from `codegloss train` nor a checkpoint ({', '.join(BASE_FILES)})")
        return cls(adapter, Card.load(adapter), folder if has_base else None)

    def weights_id(self) -> str:
        """Identify the weights by content, so that reinstalling does not mean preparing them again."""
        base = stamp(self.local_base / "model.safetensors") if self.local_base else self.card.revision
        return digest(base, *(_file_digest(self.adapter / name) for name in ADAPTER_FILES))

    def base(self) -> Path:
        return self.local_base or download(self.card.base, self.card.revision)


def download(repository: str, revision: str) -> Path:
    """Return the folder of a pinned checkpoint. Files that are already in the hub's cache need no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call,unused-ignore]
    try:
        return [Path(hf_hub_download(repository, name, revision=revision)) for name in BASE_FILES][-1].parent
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise CodeglossError(
            f"cannot download {repository} from huggingface.co ({type(error).__name__}); without a network, copy its "
            f"{', '.join(BASE_FILES)} into a folder and pass --model FOLDER"
        ) from error


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _shipped_name(checkpoint: Path) -> str:
    try:
        return _WIDTHS[json.loads((checkpoint / "config.json").read_text("utf-8"))["hidden_size"]]
    except (ValueError, KeyError, TypeError) as error:
        raise FileError(checkpoint, "not SmolLM2-360M-Instruct or SmolLM2-135M-Instruct") from error
