"""Makes the tiny checkpoints in checkpoints/, and the results that the engine must reproduce.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_references.py

Each folder holds a model, expected.json (ids, greedy tokens, parameters) and expected.safetensors (tensors under the
engine's names). The results come from reading the saved files back, so they are true of the files as they are.
"""

import json
import math
import shutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoConfig, AutoModelForCausalLM

ROOT = Path(__file__).parent / "checkpoints"
PROMPT = [5, 31, 7, 0, 18, 7]
NEW_TOKENS = 5

Tensors = dict[str, Tensor]
Config = dict[str, Any]


@dataclass
class Case:
    name: str
    # Written as config.json just as it is, so that absent keys and older spellings stay as they are.
    config: Config
    # Let transformers write config.json instead, with every key in its current spelling.
    resave_config: bool = False
    dtype: torch.dtype = torch.float32
    shard_size: str = "1GB"
    edit_tensors: Callable[[Tensors], Tensors] | None = None


def like_first_gpt2(tensors: Tensors) -> Tensors:
    """No base prefix, and the causal mask left among the weights."""
    bare = {name.removeprefix("transformer."): tensor for name, tensor in tensors.items()}
    return bare | {f"h.{layer}.attn.bias": torch.ones(1, 1, 16, 16).tril() for layer in range(2)}


def like_pythia(tensors: Tensors) -> Tensors:
    named = {name.replace("lm_head", "embed_out"): tensor for name, tensor in tensors.items()}
    for layer in range(2):
        stem = f"gpt_neox.layers.{layer}.attention"
        named[f"{stem}.bias"] = torch.ones(1, 1, 16, 16, dtype=torch.bool).tril()
        named[f"{stem}.masked_bias"] = torch.tensor(-math.inf, dtype=torch.float16)
        named[f"{stem}.rotary_emb.inv_freq"] = torch.tensor([1, 500**-0.5])
    return named


def with_own_head(tensors: Tensors) -> Tensors:
    """A head that differs from the embedding although the config ties them."""
    return tensors | {"lm_head.weight": tensors["model.embed_tokens.weight"].flip(0) / 4}


def gpt_style(model_type: str, **keys: object) -> Config:
    sizes = {"vocab_size": 32, "n_embd": 16, "n_layer": 2, "n_head": 4, "n_positions": 16}
    return {"model_type": model_type, **sizes, **keys}


def llama_style(model_type: str, **keys: object) -> Config:
    sizes = {"vocab_size": 32, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4}
    ffn = {"ffn_hidden_size" if model_type == "falcon" else "intermediate_size": 24}
    return {"model_type": model_type, **sizes, **ffn, **keys}


def deepseek_style(**keys: object) -> Config:
    latent = {
        "num_key_value_heads": 4,
        "kv_lora_rank": 7,
        "qk_rope_head_dim": 4,
        "qk_nope_head_dim": 3,
        "v_head_dim": 5,
    }
    experts = {"n_routed_experts": 9, "n_group": 3, "topk_group": 2, "num_experts_per_tok": 3, "n_shared_experts": 2}
    return llama_style("deepseek_v3", moe_intermediate_size=4, **latent, **experts, **keys)


CASES = [
    Case("gpt2", gpt_style("gpt2"), edit_tensors=like_first_gpt2),
    Case(
        "gpt2-relu-untied",
        gpt_style("gpt2", n_inner=24, activation_function="relu", tie_word_embeddings=False, layer_norm_epsilon=0.01),
        resave_config=True,
    ),
    Case("gptj", gpt_style("gptj", n_head=2, rotary_dim=4, n_inner=24)),
    Case("codegen", gpt_style("codegen", n_embd=32, n_layer=1, n_head=8, rotary_dim=4, n_inner=24)),
    Case(
        "gpt_neox",
        llama_style("gpt_neox", num_attention_heads=2, rotary_pct=0.5, rotary_emb_base=500),
        dtype=torch.float16,
        edit_tensors=like_pythia,
    ),
    Case(
        "gpt_neox-serial",
        llama_style(
            "gpt_neox",
            num_attention_heads=2,
            use_parallel_residual=False,
            attention_bias=False,
            hidden_act="relu2",
            layer_norm_eps=0.01,
        ),
        resave_config=True,
    ),
    Case("falcon-multi-query", llama_style("falcon")),
    Case(
        "falcon-grouped",
        llama_style("falcon", new_decoder_architecture=True, num_kv_heads=2, bias=True, rope_theta=50.0),
        resave_config=True,
    ),
    Case(
        "falcon-one-norm",
        llama_style("falcon", new_decoder_architecture=True, num_kv_heads=2, num_ln_in_parallel_attn=1),
    ),
    Case("falcon-serial", llama_style("falcon", multi_query=False, parallel_attn=False, bias=True)),
    Case("phi", llama_style("phi", num_attention_heads=2, num_key_value_heads=1)),
    Case("llama", llama_style("llama", rope_theta=100.0, rope_scaling=None)),
    Case(
        "llama-wide-heads",
        llama_style(
            "llama",
            num_key_value_heads=2,
            head_dim=6,
            attention_bias=True,
            mlp_bias=True,
            tie_word_embeddings=True,
            rms_norm_eps=0.01,
            rope_theta=50.0,
        ),
        resave_config=True,
        dtype=torch.bfloat16,
    ),
    Case(
        "llama-sharded",
        llama_style("llama", num_key_value_heads=1),
        resave_config=True,
        shard_size="12KB",
    ),
    Case("mistral", llama_style("mistral", num_key_value_heads=2, sliding_window=3)),
    Case(
        "qwen2",
        llama_style("qwen2", num_key_value_heads=2, sliding_window=3, max_window_layers=0, tie_word_embeddings=True),
        edit_tensors=with_own_head,
    ),
    Case(
        "qwen2-window",
        llama_style("qwen2", num_key_value_heads=4, use_sliding_window=True, sliding_window=4, max_window_layers=0),
        resave_config=True,
    ),
    Case(
        "llama-linear",
        llama_style("llama", rope_scaling={"type": "linear", "factor": 3.0}),
    ),
    Case(
        "llama-3",
        llama_style(
            "llama",
            head_dim=12,
            rope_theta=30.0,
            rope_scaling={
                "rope_type": "llama3",
                "factor": 8.0,
                "low_freq_factor": 1.0,
                "high_freq_factor": 4.0,
                "original_max_position_embeddings": 32,
            },
        ),
    ),
    Case(
        "qwen3-yarn",
        llama_style(
            "qwen3",
            num_key_value_heads=2,
            head_dim=12,
            rope_theta=50.0,
            rope_scaling={"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 64, "beta_fast": 4},
            use_sliding_window=True,
            sliding_window=3,
            max_window_layers=1,
        ),
    ),
    Case(
        "gemma2",
        llama_style(
            "gemma2",
            num_key_value_heads=2,
            head_dim=6,
            query_pre_attn_scalar=3,
            sliding_window=3,
            attn_logit_softcapping=1.5,
            final_logit_softcapping=3.0,
        ),
    ),
    Case(
        "gemma3_text",
        llama_style(
            "gemma3_text",
            num_key_value_heads=1,
            head_dim=6,
            query_pre_attn_scalar=6,
            sliding_window=3,
            sliding_window_pattern=2,
            rope_theta=40.0,
            rope_local_base_freq=9.0,
            rope_scaling={"rope_type": "linear", "factor": 2.0},
        ),
        dtype=torch.bfloat16,
    ),
    Case("olmo2", llama_style("olmo2", num_key_value_heads=2, attention_bias=True)),
    Case(
        "phi3",
        llama_style("phi3", num_key_value_heads=2, partial_rotary_factor=0.5, sliding_window=4, pad_token_id=0),
    ),
    Case("cohere", llama_style("cohere", num_key_value_heads=2, use_qk_norm=True, logit_scale=0.5)),
    Case(
        "cohere2",
        llama_style("cohere2", num_key_value_heads=2, sliding_window=3, sliding_window_pattern=2, logit_scale=0.5),
        resave_config=True,
    ),
    Case("stablelm", llama_style("stablelm", num_attention_heads=2, num_key_value_heads=2, use_qkv_bias=True)),
    Case(
        "stablelm-parallel",
        llama_style(
            "stablelm", num_key_value_heads=2, partial_rotary_factor=0.5, use_parallel_residual=True, qk_layernorm=True
        ),
    ),
    Case("mixtral", llama_style("mixtral", num_key_value_heads=2, num_local_experts=4, intermediate_size=8)),
    Case(
        "qwen3_moe",
        llama_style(
            "qwen3_moe",
            num_key_value_heads=2,
            num_experts=5,
            num_experts_per_tok=3,
            moe_intermediate_size=6,
            mlp_only_layers=[0],
        ),
        resave_config=True,
        dtype=torch.float16,
    ),
    Case(
        "deepseek_v3",
        deepseek_style(
            q_lora_rank=10,
            first_k_dense_replace=1,
            rope_theta=50.0,
            rope_scaling={
                "type": "yarn",
                "factor": 4,
                "original_max_position_embeddings": 64,
                "mscale": 0.7,
                "mscale_all_dim": 1.0,
            },
        ),
        dtype=torch.bfloat16,
    ),
    Case(
        "deepseek_v3-plain-queries",
        deepseek_style(
            q_lora_rank=None,
            num_hidden_layers=1,
            first_k_dense_replace=0,
            attention_bias=True,
            rope_interleave=False,
            norm_topk_prob=False,
        ),
        resave_config=True,
    ),
]

OURO = llama_style(
    "ouro",
    num_key_value_heads=2,
    head_dim=6,
    rms_norm_eps=1e-6,
    rope_theta=1e6,
    total_ut_steps=3,
    early_exit_threshold=1.0,
    tie_word_embeddings=False,
)


def random_weight(case: str, name: str, shape: tuple[int, ...]) -> Tensor:
    """Gains away from 1 and biases away from 0, so that one left out or swapped shows in the results."""
    noise = torch.randn(shape, generator=torch.Generator().manual_seed(zlib.crc32(f"{case} {name}".encode())))
    if len(shape) == 1:
        return 0.3 * noise + (0 if name.endswith("bias") else 1)
    return noise / 4


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n")


def write_expected(folder: Path, tensors: Tensors, facts: Config) -> None:
    save_file({name: tensor.contiguous().clone() for name, tensor in tensors.items()}, folder / "expected.safetensors")
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in ({"ids": PROMPT} | facts).items()]
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def decode_greedily(next_logits: Callable[[list[int]], Tensor]) -> tuple[list[int], Tensor]:
    """The new tokens, and the logits that chose each of them."""
    ids, rows = list(PROMPT), []
    for _ in range(NEW_TOKENS):
        rows.append(next_logits(ids))
        best, second = rows[-1].topk(2).values.tolist()
        if best - second < 1e-3:
            raise ValueError("Two logits are so close that rounding could change the greedy token.")
        ids.append(int(rows[-1].argmax()))
    return ids[len(PROMPT) :], torch.stack(rows)


def layers_of(model: torch.nn.Module) -> torch.nn.ModuleList:
    return next(module for module in model.modules() if isinstance(module, torch.nn.ModuleList))


def record_layers(model: torch.nn.Module, tensors: Tensors) -> None:
    """Hooks that copy what enters and leaves each layer and each of its branches."""

    def record(module: torch.nn.Module, entering: str, leaving: str) -> None:
        def hook(_module: object, args: tuple[Tensor, ...], kwargs: Tensors, output: Tensor | list[Tensor]) -> None:
            tensors[entering] = (args[0] if args else kwargs["hidden_states"])[0].clone()
            tensors[leaving] = (output if isinstance(output, Tensor) else output[0])[0].clone()

        module.register_forward_hook(hook, with_kwargs=True)

    for number, layer in enumerate(layers_of(model), start=1):
        stem = f"pass1.layer{number}"
        parts = dict(layer.named_children())
        attention = next(parts[name] for name in ("attn", "attention", "self_attn", "self_attention") if name in parts)
        record(layer, f"{stem}.resid_pre", f"{stem}.resid_post")
        record(attention, f"{stem}.attn.in", f"{stem}.attn.out")
        record(parts["mlp"], f"{stem}.ffn.in", f"{stem}.ffn.out")
        # A norm after a branch has the last word on what the branch adds.
        if "post_feedforward_layernorm" in parts:
            record(parts["post_attention_layernorm"], f"{stem}.attn.o", f"{stem}.attn.out")
            record(parts["post_feedforward_layernorm"], f"{stem}.ffn.down", f"{stem}.ffn.out")


def save_checkpoint(case: Case, folder: Path) -> None:
    write_json(folder / "config.json", case.config)
    model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(folder))
    steering = [(name, buffer) for name, buffer in model.named_buffers() if name.endswith("correction_bias")]
    for name, parameter in [*model.named_parameters(), *steering]:
        parameter.copy_(random_weight(case.name, name, tuple(parameter.shape)))
    model.to(case.dtype).save_pretrained(folder, max_shard_size=case.shard_size)
    (folder / "generation_config.json").unlink(missing_ok=True)
    if not case.resave_config:
        write_json(folder / "config.json", case.config)
    if case.edit_tensors:
        path = folder / "model.safetensors"
        tensors = {name: tensor.clone() for name, tensor in case.edit_tensors(load_file(path)).items()}
        save_file(tensors, path, metadata={"format": "pt"})


def make_from_transformers(case: Case, folder: Path) -> None:
    save_checkpoint(case, folder)
    model, report = AutoModelForCausalLM.from_pretrained(
        folder,
        dtype=torch.float32,
        attn_implementation="eager",
        experts_implementation="eager",
        output_loading_info=True,
    )
    if report["missing_keys"]:
        raise ValueError(f"{case.name}: transformers did not find {report['missing_keys']}.")

    def logits(ids: list[int]) -> Tensor:
        rows: Tensor = model(torch.tensor([ids]), use_cache=False).logits[0]
        return rows

    greedy, decoded = decode_greedily(lambda ids: logits(ids)[-1])
    tensors = {"decoded_logits": decoded}
    record_layers(model, tensors)
    tensors["logits"] = logits(PROMPT)
    tensors["embed"] = tensors["pass1.layer1.resid_pre"]
    write_expected(folder, tensors, {"greedy": greedy, "parameters": model.num_parameters()})


@dataclass
class Ouro:
    """Ouro's forward pass in plain PyTorch, with a KV cache under one of the four policies."""

    weights: Tensors
    policy: str
    tokens_seen: int = 0
    # By (pass, layer): the keys and values of earlier calls' tokens, as [2, KV heads, tokens, head width].
    cache: dict[tuple[int, int], Tensor] = field(default_factory=dict)

    def norm(self, x: Tensor, name: str) -> Tensor:
        return (
            x * torch.rsqrt(x.square().mean(-1, keepdim=True) + OURO["rms_norm_eps"]) * self.weights[f"{name}.weight"]
        )

    def linear(self, x: Tensor, name: str) -> Tensor:
        return torch.nn.functional.linear(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def rotate(self, x: Tensor) -> Tensor:
        """Column i and column i + half are one complex number, turned by position * base ** (-i / half)."""
        half = x.shape[-1] // 2
        positions = self.tokens_seen + torch.arange(x.shape[-2])
        angles = torch.outer(positions, OURO["rope_theta"] ** (-torch.arange(half) / half))
        turned = torch.complex(x[..., :half], x[..., half:]) * torch.exp(1j * angles)
        return torch.cat([turned.real, turned.imag], -1)

    def attend(self, x: Tensor, stem: str, earlier: Tensor | None) -> tuple[Tensor, Tensor]:
        """The branch's output, and the new tokens' keys and values."""
        q, k, v = (
            self.linear(x, f"{stem}.{role}_proj").unflatten(-1, (-1, OURO["head_dim"])).transpose(0, 1)
            for role in "qkv"
        )
        new = torch.stack([self.rotate(k), v])
        seen = new if earlier is None else torch.cat([earlier, new], -2)
        keys, values = seen.repeat_interleave(len(q) // len(k), 1)
        scores = self.rotate(q) @ keys.mT / math.sqrt(OURO["head_dim"])
        future = torch.ones_like(scores, dtype=torch.bool).triu(self.tokens_seen + 1)
        heads = scores.masked_fill(future, -math.inf).softmax(-1) @ values
        return self.linear(heads.transpose(0, 1).flatten(1), f"{stem}.o_proj"), new

    def feed_forward(self, x: Tensor, stem: str) -> Tensor:
        gate = torch.nn.functional.silu(self.linear(x, f"{stem}.gate_proj"))
        return self.linear(gate * self.linear(x, f"{stem}.up_proj"), f"{stem}.down_proj")

    def keep(self, layer: int, by_pass: list[Tensor]) -> None:
        """Under a shared policy, every pass of a later call finds the same entries."""
        shared = {"first": by_pass[0], "last": by_pass[-1], "mean": torch.stack(by_pass).mean(0)}
        for loop, own in enumerate(by_pass):
            kept = own if self.policy == "per-pass" else shared[self.policy]
            earlier = self.cache.get((loop, layer))
            self.cache[loop, layer] = kept if earlier is None else torch.cat([earlier, kept], -2)

    def forward(self, ids: list[int]) -> Tensors:
        """One call, on those of `ids` that no earlier call has seen."""
        x = self.weights["model.embed_tokens.weight"][ids[self.tokens_seen :]]
        tensors, exit_scores = {"embed": x}, []
        written: list[list[Tensor]] = [[] for _ in range(OURO["num_hidden_layers"])]
        for loop in range(OURO["total_ut_steps"]):
            for layer, by_pass in enumerate(written):
                stem = f"model.layers.{layer}"
                at = {"resid_pre": x, "attn.in": self.norm(x, f"{stem}.input_layernorm")}
                attended, new = self.attend(at["attn.in"], f"{stem}.self_attn", self.cache.get((loop, layer)))
                by_pass.append(new)
                at["attn.out"] = self.norm(attended, f"{stem}.input_layernorm_2")
                x = x + at["attn.out"]
                at["ffn.in"] = self.norm(x, f"{stem}.post_attention_layernorm")
                fed = self.feed_forward(at["ffn.in"], f"{stem}.mlp")
                at["ffn.out"] = self.norm(fed, f"{stem}.post_attention_layernorm_2")
                x = at["resid_post"] = x + at["ffn.out"]
                tensors |= {f"pass{loop + 1}.layer{layer + 1}.{name}": tensor for name, tensor in at.items()}
            x = self.norm(x, "model.norm")
            exit_scores.append(self.linear(x, "model.early_exit_gate").sigmoid())
        for layer, by_pass in enumerate(written):
            self.keep(layer, by_pass)
        self.tokens_seen = len(ids)
        return tensors | {"logits": self.linear(x, "lm_head"), "exit_scores": torch.stack(exit_scores)}

    def next_logits(self, ids: list[int]) -> Tensor:
        return self.forward(ids)["logits"][-1]


def ouro_shapes() -> dict[str, tuple[int, ...]]:
    words, width, ffn = OURO["vocab_size"], OURO["hidden_size"], OURO["intermediate_size"]
    q_width, kv_width = (OURO[key] * OURO["head_dim"] for key in ("num_attention_heads", "num_key_value_heads"))
    in_layer: dict[str, tuple[int, ...]] = {
        "self_attn.q_proj": (q_width, width),
        "self_attn.k_proj": (kv_width, width),
        "self_attn.v_proj": (kv_width, width),
        "self_attn.o_proj": (width, q_width),
        "mlp.gate_proj": (ffn, width),
        "mlp.up_proj": (ffn, width),
        "mlp.down_proj": (width, ffn),
        "input_layernorm": (width,),
        "input_layernorm_2": (width,),
        "post_attention_layernorm": (width,),
        "post_attention_layernorm_2": (width,),
    }
    shapes: dict[str, tuple[int, ...]] = {
        "model.embed_tokens.weight": (words, width),
        "model.norm.weight": (width,),
        "model.early_exit_gate.weight": (1, width),
        "model.early_exit_gate.bias": (1,),
        "lm_head.weight": (words, width),
    }
    for layer in range(OURO["num_hidden_layers"]):
        shapes |= {f"model.layers.{layer}.{name}.weight": shape for name, shape in in_layer.items()}
    return shapes


def make_ouro(folder: Path) -> None:
    weights = {name: random_weight("ouro", name, shape) for name, shape in ouro_shapes().items()}
    write_json(folder / "config.json", OURO)
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})

    tensors = Ouro(weights, "per-pass").forward(PROMPT)
    facts: Config = {"parameters": sum(weight.numel() for weight in weights.values())}
    # The reference for a cache per pass recomputes everything for each token, so it owes nothing to a cache.
    facts["greedy"], tensors["decoded_logits"] = decode_greedily(lambda ids: Ouro(weights, "per-pass").next_logits(ids))
    cached = decode_greedily(Ouro(weights, "per-pass").next_logits)[1]
    torch.testing.assert_close(cached, tensors["decoded_logits"], atol=5e-5, rtol=0)
    for policy in ("last", "first", "mean"):
        decoded = decode_greedily(Ouro(weights, policy).next_logits)
        facts[f"greedy.{policy}"], tensors[f"decoded_logits.{policy}"] = decoded
    write_expected(folder, tensors, facts)


def default_parameters(model_type: str) -> int:
    """The size of the model that a config with nothing but its model_type describes."""
    with torch.device("meta"):
        return int(AutoModelForCausalLM.from_config(AutoConfig.for_model(model_type)).num_parameters())


def fresh_folder(name: str) -> Path:
    shutil.rmtree(ROOT / name, ignore_errors=True)
    (ROOT / name).mkdir(parents=True)
    return ROOT / name


def main() -> None:
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for case in CASES:
        make_from_transformers(case, fresh_folder(case.name))
    make_ouro(fresh_folder("ouro"))
    families = sorted({case.config["model_type"] for case in CASES} | {"gpt_oss"})
    write_json(ROOT.parent / "default_parameters.json", {family: default_parameters(family) for family in families})


if __name__ == "__main__":
    main()
