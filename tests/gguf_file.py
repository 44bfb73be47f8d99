"""Repackage a Llama-style checkpoint for llama.cpp, so that the tests can run a real server."""

import json

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

SIZES = {
    "block_count": "num_hidden_layers",
    "context_length": "max_position_embeddings",
    "embedding_length": "hidden_size",
    "feed_forward_length": "intermediate_size",
    "head_count": "num_attention_heads",
    "head_count_kv": "num_key_value_heads",
    "layer_norm_rms_eps": "rms_norm_eps",
    "rope_freq_base": "rope_theta",
}


def write_gguf(checkpoint, target):
    config = json.loads((checkpoint / "config.json").read_bytes())
    out = gguf.GGUFWriter(target, "llama")
    for setting, key in SIZES.items():
        getattr(out, f"add_{setting}")(config[key])

    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    ids, control = range(tokenizer.get_vocab_size()), tokenizer.get_added_tokens_decoder()
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(list(map(tokenizer.id_to_token, ids)))
    out.add_token_types([gguf.TokenType.CONTROL if i in control else gguf.TokenType.NORMAL for i in ids])
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(out, quiet=True)

    # The checkpoint rotates dimension i with i + size/2 in each head; llama.cpp rotates 2i with 2i + 1.
    size = config["hidden_size"] // config["num_attention_heads"]
    paired = np.arange(size) // 2 + np.arange(size) % 2 * (size // 2)
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in load_file(checkpoint / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:
            weight = weight[(np.arange(0, len(weight), size)[:, None] + paired).ravel()]
        out.add_tensor(names.get_name(name, [".weight"]), weight.astype(np.float16 if weight.ndim > 1 else np.float32))

    for write in (out.write_header_to_file, out.write_kv_data_to_file, out.write_tensors_to_file, out.close):
        write()
