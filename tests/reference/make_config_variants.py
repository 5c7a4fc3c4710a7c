"""Records what transformers computes when a checkpoint's config.json is changed, in config_variants.json.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_config_variants.py

Each variant takes the weights of a folder in checkpoints/, so run make_references.py first.
"""

import json
import shutil
import tempfile
from pathlib import Path

import torch
import transformers
from make_references import PROMPT, ROOT, Config
from transformers import AutoModelForCausalLM

# The checkpoint, and the keys that are set in its config.
VARIANTS: list[tuple[str, Config]] = [
    # head_dim sets the rotary width alone.
    ("gpt_neox", {"head_dim": 4}),
    ("gpt_neox", {"head_dim": 16}),
    ("gpt_neox", {"head_dim": 5}),
    ("gpt_neox", {"rope_theta": 7.0, "partial_rotary_factor": 1.0}),
    ("gpt_neox", {"rope_parameters": {"rope_theta": 7.0, "partial_rotary_factor": 0.25}}),
    ("gpt_neox", {"rope_parameters": {"partial_rotary_factor": 1.0}, "rope_scaling": {"rope_theta": 7.0}}),
    # A null flag is false.
    ("falcon-serial", {"parallel_attn": None}),
    ("falcon-serial", {"multi_query": None}),
    ("falcon-multi-query", {"alibi": None, "bias": None, "new_decoder_architecture": None, "num_kv_heads": 2}),
    # rope_scaling takes the place of rope_parameters, unless it is empty.
    ("llama", {"rope_parameters": {"rope_theta": 7.0}, "rope_scaling": {"rope_type": "default"}}),
    ("llama", {"rope_parameters": {"rope_theta": 7.0}, "rope_scaling": {}}),
    ("llama", {"rope_parameters": {"rope_type": "linear", "factor": 2.0}, "rope_scaling": {"rope_theta": 7.0}}),
    ("llama", {"rope_scaling": {"rope_type": "default", "type": "linear", "factor": 2.0}}),
    # Each family has its own keys for sizes.
    ("gpt2", {"num_attention_heads": 2}),
    ("gpt2", {"n_embed": 32, "head_dim": 2, "num_key_value_heads": 1}),
    ("llama", {"n_embed": 32, "n_head": 2}),
    ("falcon-serial", {"n_embed": 16, "hidden_size": 32}),
    # A family's own class, whatever else is named.
    ("llama", {"architectures": ["Other", "LlamaModel"], "auto_map": {"AutoModelForCausalLM": "own.Other"}}),
    ("gpt2", {"architectures": ["GPT2DoubleHeadsModel"]}),
    # Windows.
    ("mistral", {"layer_types": ["full_attention", "full_attention"], "head_dim": 4}),
    ("qwen2", {"use_sliding_window": True, "max_window_layers": 1, "layer_types": ["sliding_attention"] * 2}),
    ("llama", {"sliding_window": 4096, "per_layer_config": {}}),
]


def last_logits(checkpoint: str, keys: Config) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(ROOT / checkpoint, Path(scratch) / checkpoint))
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | keys))
        model, report = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, attn_implementation="eager", output_loading_info=True, trust_remote_code=False
        )
        if report["missing_keys"]:
            raise ValueError(f"{checkpoint} with {keys}: transformers did not find {report['missing_keys']}.")
        return [round(logit, 5) for logit in model(torch.tensor([PROMPT])).logits[0, -1].tolist()]


def main() -> None:
    torch.set_grad_enabled(False)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    lines = [
        json.dumps({"checkpoint": checkpoint, "keys": keys, "logits": last_logits(checkpoint, keys)})
        for checkpoint, keys in VARIANTS
    ]
    (ROOT.parent / "config_variants.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
