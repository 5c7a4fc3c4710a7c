"""Writes explanations.json: the logit lens, attribution and sweeps of some tiny checkpoints, from PyTorch hooks.

pip install -r tests/reference/requirements.txt
python tests/reference/make_explanations.py
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from make_references import OURO, PROMPT, ROOT, Ouro, layers_of
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoModelForCausalLM

SOURCE = [5, 12, 7, 3, 18, 9]
ANSWER, AGAINST = 4, 21
# Serial and parallel blocks, both norms, biases, a tied head, grouped heads and a window.
CHECKPOINTS = ["gpt2", "gptj", "gpt_neox", "llama-wide-heads", "mistral"]

Edit = Callable[[Tensor], Tensor]


def child(module: torch.nn.Module, *names: str) -> Any:  # noqa: ANN401
    return next(getattr(module, name) for name in names if hasattr(module, name))


@contextmanager
def editing_input(module: torch.nn.Module, edit: Edit) -> Iterator[None]:
    """`edit` is given [tokens, columns]."""
    with module.register_forward_pre_hook(lambda _module, args: (edit(args[0][0].clone())[None], *args[1:])):
        yield


def replacing(where: tuple[slice | int, ...], source: Tensor) -> Edit:
    def edit(own: Tensor) -> Tensor:
        own[where] = source[where]
        return own

    return edit


class HookedModel:
    def __init__(self, folder: Path | str, answer: int, against: int) -> None:
        self.model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
        self.answer, self.against = answer, against
        self.heads = self.model.config.num_attention_heads
        self.layers = list(layers_of(self.model))
        attentions = [child(layer, "attn", "attention", "self_attn") for layer in self.layers]
        self.out_matrices = [child(each, "c_proj", "out_proj", "dense", "o_proj") for each in attentions]
        self.down_matrices = [child(each.mlp, "c_proj", "fc_out", "dense_4h_to_h", "down_proj") for each in self.layers]
        self.norm = child(self.model.base_model, "ln_f", "final_layer_norm", "norm")

    def metric(self, ids: list[int]) -> float:
        logits = self.model(torch.tensor([ids]), use_cache=False).logits[0, -1]
        return float(logits[self.answer] - logits[self.against])

    def inputs_of(self, modules: list[torch.nn.Module], ids: list[int]) -> list[Tensor]:
        seen: list[Tensor] = []
        hooks = [each.register_forward_pre_hook(lambda _module, args: seen.append(args[0][0])) for each in modules]
        self.metric(ids)
        for hook in hooks:
            hook.remove()
        return seen

    def metric_with(self, ids: list[int], module: torch.nn.Module, edit: Edit) -> float:
        with editing_input(module, edit):
            return self.metric(ids)

    def columns_of(self, head: int, gathered: Tensor) -> tuple[slice, slice]:
        width = gathered.shape[-1] // self.heads
        return slice(None), slice(head * width, (head + 1) * width)

    def sweep_heads(self, ids: list[int], source: list[int], keep: float = 1) -> list[list[float]]:
        """Each head's output becomes `keep` times the source's."""
        return [
            [
                self.metric_with(ids, matrix, replacing(self.columns_of(h, taken), keep * taken))
                for h in range(self.heads)
            ]
            for matrix, taken in zip(self.out_matrices, self.inputs_of(self.out_matrices, source), strict=True)
        ]

    def sweep_stream(self, ids: list[int], source: list[int]) -> list[list[float]]:
        return [
            [self.metric_with(ids, layer, replacing((token,), taken)) for token in range(len(ids))]
            for layer, taken in zip(self.layers, self.inputs_of(self.layers, source), strict=True)
        ]

    def lens(self, ids: list[int]) -> Tensor:
        """[layers, tokens, vocabulary]"""
        streams = torch.stack(self.inputs_of([*self.layers[1:], self.norm], ids))
        logits: Tensor = self.model.get_output_embeddings()(self.norm(streams))
        return logits

    def attribution(self, ids: list[int]) -> dict[str, float]:
        embedding, last = (each[-1] for each in self.inputs_of([self.layers[0], self.norm], ids))
        centred = isinstance(self.norm, torch.nn.LayerNorm)
        spread = last.var(correction=0) if centred else last.square().mean()
        divisor = (spread + child(self.norm, "eps", "variance_epsilon")).sqrt()
        head = self.model.get_output_embeddings()
        direction = head.weight[self.answer] - head.weight[self.against]

        def push(written: Tensor) -> float:
            return float((written - centred * written.mean()) / divisor * self.norm.weight @ direction)

        parts = {"embed": push(embedding)}
        biases = 0.0 if head.bias is None else float(head.bias[self.answer] - head.bias[self.against])
        biases += float(self.norm.bias @ direction) if centred else 0
        gathered, hidden = self.inputs_of(self.out_matrices, ids), self.inputs_of(self.down_matrices, ids)
        for layer, (out, down) in enumerate(zip(self.out_matrices, self.down_matrices, strict=True)):
            stem = f"pass1.layer{layer + 1}"
            out_bias, down_bias = out(0 * gathered[layer])[-1], down(0 * hidden[layer])[-1]
            for h in range(self.heads):
                alone = replacing(self.columns_of(h, gathered[layer]), gathered[layer])(0 * gathered[layer])
                parts[f"{stem}.attn.head{h + 1}"] = push(out(alone)[-1] - out_bias)
            parts[f"{stem}.ffn"] = push(down(hidden[layer])[-1] - down_bias)
            biases += push(out_bias + down_bias)
        return parts | {"biases": biases}


@dataclass
class HookedOuro(Ouro):
    """Counts the layers as they run. At `block` it edits the heads' outputs, or the stream that enters."""

    block: int = -1
    edit_heads: Edit | None = None
    edit_stream: Edit | None = None

    def __post_init__(self) -> None:
        self.streams: list[Tensor] = []
        self.gathered: list[Tensor] = []

    def norm(self, x: Tensor, name: str) -> Tensor:
        if name.endswith(".input_layernorm"):
            if self.edit_stream and len(self.streams) == self.block:
                self.edit_stream(x)
            self.streams.append(x.clone())
        return super().norm(x, name)

    def linear(self, x: Tensor, name: str) -> Tensor:
        if name.endswith(".o_proj"):
            if self.edit_heads and len(self.gathered) == self.block:
                x = self.edit_heads(x.clone())
            self.gathered.append(x)
        return super().linear(x, name)

    def metric(self, ids: list[int]) -> float:
        logits = self.next_logits(ids)
        return float(logits[ANSWER] - logits[AGAINST])


def lens_facts(logits: Tensor) -> dict[str, object]:
    return {
        "lens": logits.argmax(-1).tolist(),
        "answer_ranks": ((logits > logits[..., ANSWER, None]).sum(-1) + 1).tolist(),
        "answer_chances": logits.softmax(-1)[..., ANSWER].tolist(),
    }


def explain_checkpoint(name: str) -> dict[str, object]:
    hooked = HookedModel(ROOT / name, ANSWER, AGAINST)
    return lens_facts(hooked.lens(PROMPT)) | {
        "metric": hooked.metric(PROMPT),
        "source_metric": hooked.metric(SOURCE),
        "attribution": hooked.attribution(PROMPT),
        "resid_pre": hooked.sweep_stream(PROMPT, SOURCE),
        "heads": hooked.sweep_heads(PROMPT, SOURCE),
        "ablation": hooked.sweep_heads(PROMPT, PROMPT, keep=0),
    }


def explain_ouro() -> dict[str, object]:
    weights = load_file(ROOT / "ouro/model.safetensors")
    source = HookedOuro(weights, "per-pass")
    source_metric = source.metric(SOURCE)
    width = OURO["head_dim"]

    def heads(keep: float) -> list[list[float]]:
        columns = [(slice(None), slice(h * width, (h + 1) * width)) for h in range(OURO["num_attention_heads"])]
        edits = [[replacing(where, keep * taken) for where in columns] for taken in source.gathered]
        return [
            [HookedOuro(weights, "per-pass", block=block, edit_heads=edit).metric(PROMPT) for edit in row]
            for block, row in enumerate(edits)
        ]

    plain = Ouro(weights, "per-pass")
    streams = torch.stack([tensor for name, tensor in plain.forward(PROMPT).items() if name.endswith("resid_post")])
    return lens_facts(plain.linear(plain.norm(streams, "model.norm"), "lm_head")) | {
        "metric": HookedOuro(weights, "per-pass").metric(PROMPT),
        "source_metric": source_metric,
        "resid_pre": [
            [
                HookedOuro(weights, "per-pass", block=block, edit_stream=replacing((token,), taken)).metric(PROMPT)
                for token in range(len(PROMPT))
            ]
            for block, taken in enumerate(source.streams)
        ],
        "heads": heads(1),
        "ablation": heads(0),
    }


def main() -> None:
    torch.set_grad_enabled(False)
    models = {name: explain_checkpoint(name) for name in CHECKPOINTS} | {"ouro": explain_ouro()}
    rounded = json.loads(json.dumps(models), parse_float=lambda text: round(float(text), 6))
    asked = json.dumps({"ids": PROMPT, "source_ids": SOURCE, "answer": ANSWER, "against": AGAINST})[1:-1]
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in rounded.items())
    (ROOT.parent / "explanations.json").write_text(f'{{{asked}, "models": {{\n{lines}\n}}}}\n')


if __name__ == "__main__":
    main()
