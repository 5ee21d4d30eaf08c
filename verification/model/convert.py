"""Writes a SmolLM3 checkpoint as a GGUF file, with its matrices in Q4_0.

Usage: convert.py CHECKPOINT_DIR OUT.gguf
"""

# These libraries are installed with the model, and not where mypy runs.
# mypy: disable-error-code="import-not-found"

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors import deserialize


def describe(out: gguf.GGUFWriter, config: dict[str, int]) -> None:
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(out: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids, kinds = tokenizer["model"]["vocab"], {}
    for added in tokenizer["added_tokens"]:
        ids[added["content"]] = added["id"]
        kinds[added["content"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    tokens = sorted(ids, key=ids.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("llama-bpe")
    out.add_token_list(tokens)
    out.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    vocab = gguf.SpecialVocab(folder, load_merges=True)
    vocab.chat_template = None  # the Modelfile has it
    vocab.add_special_token["bos"] = False
    vocab.add_to_gguf(out)


def interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """GGML rotates neighbouring rows of a head; the checkpoint, its two halves."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def precision(name: str) -> gguf.GGMLQuantizationType:
    """The embeddings also choose the next token, so they keep more bits."""
    if "norm" in name:
        return gguf.GGMLQuantizationType.F32
    return gguf.GGMLQuantizationType.Q8_0 if "token_embd" in name else gguf.GGMLQuantizationType.Q4_0


def add_weights(out: gguf.GGUFWriter, shard: Path, config: dict[str, int]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    for source, tensor in sorted(dict(deserialize(shard.read_bytes())).items()):
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None or tensor["dtype"] != "BF16":
            sys.exit(f"{source} is not a bfloat16 tensor of a SmolLM3 model")
        # A bfloat16 is the upper half of a float32.
        bits = np.left_shift(np.frombuffer(tensor["data"], "<u2"), 16, dtype=np.uint32)
        weights = bits.view(np.float32).reshape(tensor["shape"])
        if "q_proj" in source:
            weights = interleave(weights, config["num_attention_heads"])
        elif "k_proj" in source:
            weights = interleave(weights, config["num_key_value_heads"])
        out.add_tensor(name, gguf.quantize(weights, precision(name)), raw_dtype=precision(name))


def main(folder: Path, path: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(path, "smollm3")
    describe(out, config)
    add_tokenizer(out, folder)
    for shard in sorted(folder.glob("*.safetensors")):
        add_weights(out, shard, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
