"""An experiment's settings, from a preset or a TOML file."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from codegloss.errors import CodeglossError, FileError
from codegloss.research.sizes import ARCHITECTURES, Architecture, Sizes

Arm = Literal["draft", "deletion", "attention", "random", "extra-training"]
Language = Literal["python", "java"]
PRESETS = {file.stem: file for file in sorted(Path(__file__).with_name("presets").glob("*.toml"))}


@dataclass(frozen=True)
class Data:
    source: str = ""  # a corpus or CodeSearchNet folder, or "toy"
    split: Literal["method", "project"] = "method"
    train: int = 0  # functions; 0 for all there are
    stage2: int = 0
    validation: int = 0
    test: int = 0
    disjoint: bool = False  # keep stage 2's functions out of stage 1, so that no draft is memorised


@dataclass(frozen=True)
class _Scope:
    models: tuple[Architecture, ...]
    arms: tuple[Arm, ...]
    languages: tuple[Language, ...]
    seeds: tuple[int, ...]


class Group(NamedTuple):
    """The cells that share a stage-1 model."""

    model: Architecture
    language: Language
    seed: int
    sizes: Sizes

    @property
    def name(self) -> str:
        return f"{self.model}-{self.language}-{self.seed}"


class Plan:
    def __init__(self, preset: str) -> None:
        """A later file overrides the one that it is based on; within a file, a model's table overrides `[all]`."""
        self._file = PRESETS.get(preset, Path(preset))
        if not self._file.is_file():
            raise CodeglossError(f"{preset}: neither a TOML file nor one of the presets {', '.join(PRESETS)}")
        try:
            self._layers = _layers(self._file)
            tables = {"based_on", "data", "all", *ARCHITECTURES}
            self._top = {name: value for layer in self._layers for name, value in layer.items() if name not in tables}
            scope = _built(_Scope, self._top)
            self.data = _built(
                Data, {key: value for each in self._layers for key, value in each.get("data", {}).items()}
            )
            self.arms = tuple(dict.fromkeys(["draft", *scope.arms]))
            self.sizes = {each: self._sizes(*each) for each in product(ARCHITECTURES, get_args(Language))}
            self.groups = [
                Group(model, language, seed, self.sizes[model, language])
                for model in dict.fromkeys(scope.models)
                for language in dict.fromkeys(scope.languages)
                for seed in dict.fromkeys(self._seeds(model, language))
            ]
        except (ValueError, TypeError, AttributeError) as error:
            raise FileError(self._file, str(error)) from error

    def _sizes(self, model: Architecture, language: str) -> Sizes:
        sizes = _built(
            Sizes, {name: value for name, value in self._settings(model, language).items() if name != "seeds"}
        )
        if zero := {name for name, value in vars(sizes).items() if value == 0} - {
            "warm_up",
            "dropout",
            "bfloat16",
            "most_functions",
        }:
            raise ValueError(f"{model}: {min(zero)} must be above 0")
        if sizes.dropout >= 1:
            raise ValueError(f"{model}: dropout must be below 1")
        if model == "ncs" and sizes.width % sizes.heads:
            raise ValueError("ncs: width must be a multiple of heads")
        return sizes

    def _seeds(self, model: Architecture, language: str) -> Sequence[int]:
        return _built(_Scope, self._top | {"seeds": self._settings(model, language)["seeds"]}).seeds

    def _settings(self, model: Architecture, language: str) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for layer in self._layers:
            own = layer.get(model, {})
            settings |= {name: layer[name] for name in layer.keys() & {"seeds"}} | layer.get("all", {})
            settings |= {name: own[name] for name in own.keys() - set(get_args(Language))} | own.get(language, {})
        return settings


def _layers(file: Path) -> list[dict[str, Any]]:
    document = tomllib.loads(file.read_text("utf-8-sig"))
    if file == PRESETS["paper"]:
        return [document]
    if (base := document.get("based_on", "cpu")) not in PRESETS:
        raise ValueError(f"based_on must be one of {', '.join(PRESETS)}")
    return [*_layers(PRESETS[base]), document]


def _built[T](kind: type[T], values: Mapping[str, Any]) -> T:
    for name, value in values.items():
        if name not in kind.__annotations__:
            raise ValueError(f"unknown setting {name!r}")
        if not _fits(value, kind.__annotations__[name]):
            raise ValueError(f"{name} cannot be {value!r}")
    return kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is tuple:
        return isinstance(value, list) and bool(value) and all(_fits(each, get_args(kind)[0]) for each in value)
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if kind in (int, float):
        return type(value) in (int, kind) and 0 <= value < math.inf
    return type(value) is kind
