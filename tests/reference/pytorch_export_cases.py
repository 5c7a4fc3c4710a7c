"""Seeded random scenes for check_pytorch_export.py."""

import json
from pathlib import Path
from random import Random

import torch
from safetensors.torch import save_file

CHECKPOINTS = Path(__file__).parent / "checkpoints"
BUNDLED_CONFIG = Path(__file__).parents[2] / "assets/models/cups-4/config.json"
IDS = "3,1,6,2,5"


def options(settings: dict[str, object]) -> list[str]:
    return [f"--set={key}={value}" for key, value in settings.items()]


def write_unusual_model(draw: Random, folder: Path) -> Path:
    """A tiny model with the fields that no setting reaches. Settings then give it its shape, and seeded weights."""
    config = json.loads(BUNDLED_CONFIG.read_text())
    spec = config["spec"]
    spec |= {"vocabulary": 9, "width": 2, "heads": 1, "kv_heads": 1, "head_width": 2, "ffn_width": 2}
    spec |= {"positions": "rotary-halves", "max_positions": 16}
    unusual: list[dict[str, object]] = [
        {"exit_gate": True},
        {"attention_sinks": True},
        {"query_key_bias": True},
        {"score_scale": 0.3},
        {"embedding_scale": 1.5},
        {"logit_scale": 0.5},
        {"rotary_scaling": draw.choice(["linear", "llama3", "yarn"]), "rotary_factor": 2, "rotary_amplitude": 1.2},
        {"latent_key_width": 3},
        {"sigmoid_router": True, "share_scale": 2.5},
        {"normalised_shares": False},
        {"expert_groups": 2},
    ]
    for fields in unusual:
        spec |= fields if draw.random() < 0.2 else {}

    shapes = {"embed.tokens": (9, 2), "head.weight": (2, 9), "final_norm.gain": (1, 2)}
    shapes |= {
        f"layer1.{name}.weight": (2, 2) for name in ("attn.q", "attn.k", "attn.v", "attn.o", "ffn.up", "ffn.down")
    }
    shapes |= {"layer1.attn.norm.gain": (1, 2), "layer1.ffn.norm.gain": (1, 2)}
    if spec["exit_gate"]:
        shapes |= {"exit_gate.weight": (2, 1), "exit_gate.bias": (1, 1)}
    if "attention_sinks" in spec:
        shapes |= {"layer1.attn.sinks.bias": (1, 1)}
    if "query_key_bias" in spec:
        shapes |= {"layer1.attn.q.bias": (1, 2), "layer1.attn.k.bias": (1, 2)}
    torch.manual_seed(draw.getrandbits(32))
    folder.mkdir()
    del config["training"]
    config["version"] = 2
    config["vocabulary"]["tokens"] = list("abcdefghi")
    save_file({name: torch.rand(shape) - 0.5 for name, shape in shapes.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def random_settings(draw: Random) -> list[str]:
    kv_heads = draw.choice([1, 2])
    layers = draw.randint(1, 3)
    settings: dict[str, object] = {
        "block": draw.choice(["serial", "parallel", "parallel-two-norms"]),
        "layers": layers,
        "loops": draw.randint(1, 3),
        "width": draw.randint(6, 12),
        "heads": kv_heads * draw.choice([1, 1, 2, 3]),
        "kv_heads": kv_heads,
        "head_width": draw.randint(3, 6),
        "ffn_width": draw.choice([8, 16]),
        "norm": draw.choice(["layernorm", "rmsnorm"]),
        "activation": draw.choice(["relu", "relu2", "gelu", "gelu-tanh", "swiglu", "geglu"]),
        "positions": draw.choice(["learned", "rotary-halves", "rotary-pairs"]),
        "seed": draw.randint(1, 1000),
    }
    switches = "norm_between_passes tied_head qkv_bias attention_out_bias ffn_bias norm_bias head_bias"
    settings |= {key: draw.choice(["on", "off"]) for key in switches.split(" ")}
    unusual: list[dict[str, object]] = [
        {"prelude_layers": 1},
        {"coda_layers": 2},
        {"sandwich_norms": "on", "pre_norms": draw.choice(["on", "off"])},
        {"adapter": "on"},
        {"rotary_fraction": 0.5},
        {"window": 3},
        {"window": 2, "full_layers": 1},
        {"score_cap": 1.5},
        {"logit_cap": 2},
        draw.choice(
            [
                {"qk_norm": draw.choice(["each-head", "each-head-own-gain", "all-heads"])},
                {"latent_rank": 4, "latent_query_rank": draw.choice([0, 5])},
            ]
        ),
        {"experts": 6, "shared_experts": draw.randint(0, 2), "dense_layers": draw.choice(["none", 1])},
        {draw.choice(["parallel_layers", "serial_layers"]): draw.randint(1, layers)},
        {draw.choice(["twice_layers", "skipped_layers"]): draw.randint(1, layers)},
        {"gains": "final_norm=0.5", "edits": "layer1.attn.o.weight[0,1,2]=0.9; embed.tokens[0,5,1]=-1"},
    ]
    for fields in unusual:
        settings |= fields if draw.random() < 0.25 else {}
    return options(settings)


def random_plan(draw: Random) -> list[str]:
    return options(
        {
            "head_mode": draw.choice(["batched", "loop"]),
            "projection": draw.choice(["separate", "separate", "fused", "fully-fused"]),
            "cache": draw.choice(["per-pass", "last"]),
        }
        | ({"devices": 2} if draw.random() < 0.1 else {})
    )
