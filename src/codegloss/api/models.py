"""From `--model` and `--interpreter` to the objects that do the work."""

from pathlib import Path

from codegloss.errors import CodeglossError, FileError
from codegloss.runtime.folders import BASES, RESEARCH_CARD, ModelFolder
from codegloss.settings import InterpreterName, Settings, is_address
from codegloss.summaries.local import LocalModel
from codegloss.summaries.protocol import Summarizer


def open_model(settings: Settings) -> Summarizer:
    if is_address(settings.model):
        # The HTTP client takes a tenth of a second to import, and most runs never need it.
        from codegloss.runtime.endpoint import Endpoint
        from codegloss.summaries.remote import RemoteModel

        return RemoteModel(Endpoint(settings.model, concurrency=settings.threads), settings.cache)
    if settings.model not in BASES and Path(settings.model, RESEARCH_CARD).exists():
        try:
            from codegloss.research.folder import open_folder

            return open_folder(Path(settings.model), settings.threads)
        except ModuleNotFoundError as error:
            raise FileError(settings.model, f"needs {error.name}: install codegloss with its `train` extra") from error
    return LocalModel(ModelFolder.find(settings.model), settings.threads)


def interpreter_for(model: Summarizer, settings: Settings) -> InterpreterName:
    if settings.interpreter == "attention" and not model.has_attention:
        raise CodeglossError("this model does not show its attention; use --interpreter deletion or none")
    return settings.interpreter or model.usual_interpreter or ("attention" if model.has_attention else "none")
