"""The language model in PyTorch: loading it, and its loss on a batch of examples."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file

from codegloss.research.device import DEVICE, FAST_TYPE
from codegloss.runtime.folders import ADAPTER_FILES
from codegloss.training.examples import Example

_PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
_PADDING = 254  # a role of its own, which no real token sees

torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, and few of our batches share one


def load_base(base: Path, dtype: torch.dtype = FAST_TYPE) -> Any:
    logging: Any = transformers.logging
    logging.disable_progress_bar()
    model: Any = transformers.LlamaForCausalLM.from_pretrained(base, dtype=dtype, use_safetensors=True)
    return model.to(DEVICE)


def load_trainable(base: Path, adapter: Path | None, rank: int) -> Any:
    model = load_base(base)
    if adapter:
        return PeftModel.from_pretrained(model, adapter, is_trainable=True)
    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=32, target_modules=_PROJECTIONS))


def load_merged(base: Path, adapter: Path, dtype: torch.dtype = FAST_TYPE) -> Any:
    model: Any = PeftModel.from_pretrained(load_base(base, torch.float32), adapter)
    return model.merge_and_unload().to(dtype).eval()


def save_adapter(model: Any, folder: Path) -> None:
    """Write the adapter in PEFT's layout, in half precision and without any path of this machine."""
    config = model.peft_config["default"]
    settings = {"peft_type": "LORA", "r": config.r, "lora_alpha": config.lora_alpha, "target_modules": _PROJECTIONS}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ADAPTER_FILES[0]).write_text(json.dumps(settings) + "\n")
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({name: weight.half().cpu().contiguous() for name, weight in weights.items()}, folder / ADAPTER_FILES[1])


def loss_of(model: Any, batch: Sequence[Example]) -> torch.Tensor:
    """Return the mean loss of the answers' tokens. Only they go through the output layer."""
    length = -(-max(len(example.roles) for example in batch) // 16) * 16
    tokens, roles = np.zeros((len(batch), length), np.int64), np.full((len(batch), length), _PADDING, np.int64)
    for row, example in enumerate(batch):
        tokens[row, : len(example.roles)] = np.frombuffer(example.tokens, np.uint16)
        roles[row, : len(example.roles)] = np.frombuffer(example.roles, np.uint8)
    answers = np.flatnonzero(roles % 2)
    ids, task, answered = (
        torch.from_numpy(array).to(DEVICE, non_blocking=True) for array in (tokens, roles // 2, answers)
    )

    causal = torch.ones(length, length, dtype=torch.bool, device=DEVICE).tril()
    visible = causal & ((task[:, None, :] == 0) | (task[:, None, :] == task[:, :, None]))  # [batch, query, key]
    mask = torch.where(visible, 0.0, -torch.inf).to(FAST_TYPE)[:, None]
    llama = model.get_base_model()
    with torch.autocast(DEVICE.type, FAST_TYPE, enabled=torch.float32 != FAST_TYPE):
        states = llama.model(
            ids, attention_mask=mask, position_ids=visible.sum(-1) - 1, use_cache=False
        ).last_hidden_state
        logits = llama.lm_head(states.flatten(0, 1)[answered - 1])
    return torch.nn.functional.cross_entropy(logits.float(), ids.flatten()[answered])
