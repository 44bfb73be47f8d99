"""From `--model` and `--interpreter` to the objects that do the work."""

from codegloss.errors import CodeglossError
from codegloss.runtime.folders import ModelFolder
from codegloss.settings import InterpreterName, Settings
from codegloss.summaries.local import LocalModel
from codegloss.summaries.protocol import Summarizer


def open_model(settings: Settings) -> Summarizer:
    return LocalModel(ModelFolder.find(settings.model), settings.threads)


def interpreter_for(model: Summarizer, settings: Settings) -> InterpreterName:
    if settings.interpreter == "attention" and not model.has_attention:
        raise CodeglossError("this model does not show its attention; use --interpreter deletion or none")
    return settings.interpreter or ("attention" if model.has_attention else "none")
