"""A trained network's folder: JSON and safetensors, so that opening one runs nothing from it."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model

from codegloss.errors import FileError
from codegloss.research.attendgru import AstAttendGru
from codegloss.research.codenn import CodeNN
from codegloss.research.deepcom import DeepCom
from codegloss.research.device import DEVICE
from codegloss.research.ncs import Ncs
from codegloss.research.network import Network
from codegloss.research.sizes import Architecture, Sizes
from codegloss.research.summarizer import ResearchModel
from codegloss.runtime.folders import RESEARCH_CARD
from codegloss.storage import digest, stamp

FORMAT = 1
_WEIGHTS = "draft.safetensors", "revision.safetensors"
_FROM_SCRATCH: dict[str, type[Network]] = {
    "codenn": CodeNN,
    "deepcom": DeepCom,
    "ast-attendgru": AstAttendGru,
    "ncs": Ncs,
}


def network_class(architecture: Architecture) -> type[Network]:
    if architecture == "t5":
        from codegloss.research.t5 import T5  # transformers takes seconds to import

        return T5
    return _FROM_SCRATCH[architecture]


def save_folder(model: ResearchModel, architecture: Architecture, folder: Path) -> None:
    """The card comes last, so a folder that has one is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    networks = [network for network in (model.drafter, model.reviser) if network]
    for network, name in zip(networks, _WEIGHTS, strict=False):
        save_model(network, str(folder / name))
    card: dict[str, object] = {
        "format": FORMAT,
        "architecture": architecture,
        "stages": len(networks),
        "interpreter": model.usual_interpreter,
    }
    card |= {"sizes": asdict(model.drafter.sizes), "tables": model.drafter.tables}
    (partial := folder / "card.partial").write_text(json.dumps(card) + "\n", "utf-8")
    partial.replace(folder / RESEARCH_CARD)


def open_folder(folder: Path, threads: int | None = None) -> ResearchModel:
    if threads:
        torch.set_num_threads(threads)
    try:
        card = json.loads((folder / RESEARCH_CARD).read_text("utf-8-sig"))
        if card["format"] != FORMAT:
            raise FileError(folder, f"a model of format {card['format']}; upgrade codegloss to use it")
        networks = []
        for name in _WEIGHTS[: card["stages"]]:
            network = network_class(card["architecture"])(Sizes(**card["sizes"]), card["tables"])
            load_model(network, folder / name)
            networks.append(network.to(DEVICE))
        identity = digest([stamp(folder / name) for name in (RESEARCH_CARD, *_WEIGHTS)])
        return ResearchModel(networks[0], networks[1] if networks[1:] else None, card["interpreter"], identity)
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        raise FileError(folder, f"a damaged model folder: {error}") from error
