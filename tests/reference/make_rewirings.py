"""Records the loss of tiny checkpoints with one layer rewired by hooks on transformers' own modules, in rewirings.json.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_rewirings.py

It takes the weights of folders in checkpoints/, so run make_references.py first.
"""

import json
from collections.abc import Callable
from typing import Any

import torch
import transformers
from make_references import PROMPT, ROOT, layers_of
from torch import Tensor
from torch.nn import Module
from torch.utils.hooks import RemovableHandle
from transformers import AutoModelForCausalLM

# The norm that the FFN reads through. GPT-J is parallel, and has none of its own.
FFN_NORMS = {
    "gpt2": "ln_2",
    "gemma2": "pre_feedforward_layernorm",
    "deepseek_v3": "post_attention_layernorm",
    "gptj": None,
}


def stream_of(output: Tensor | tuple[Tensor, ...]) -> Tensor:
    return output if isinstance(output, Tensor) else output[0]


def with_stream(output: Tensor | tuple[Tensor, ...], stream: Tensor) -> Tensor | tuple[Tensor, ...]:
    return stream if isinstance(output, Tensor) else (stream, *output[1:])


def skip(layer: Module) -> list[RemovableHandle]:
    return [layer.register_forward_hook(lambda _, args, output: with_stream(output, args[0]))]


def run_twice(layer: Module) -> list[RemovableHandle]:
    def again(_: Module, args: tuple[Tensor, ...], kwargs: dict[str, Any], output: Tensor) -> Tensor:
        second: Tensor = layer.forward(stream_of(output), *args[1:], **kwargs)
        return second

    return [layer.register_forward_hook(again, with_kwargs=True)]


def switch_block(layer: Module, ffn_norm: str | None) -> list[RemovableHandle]:
    """A serial layer's FFN reads the layer's input instead, and a parallel one's what attention has added to."""
    seen: dict[str, Tensor] = {}
    entering = layer.register_forward_pre_hook(lambda _, args: seen.update(input=args[0]))
    if ffn_norm:
        return [entering, layer.get_submodule(ffn_norm).register_forward_pre_hook(lambda _, __: (seen["input"],))]
    norm = layer.get_submodule("ln_1")
    return [
        entering,
        layer.get_submodule("attn").register_forward_hook(lambda _, __, output: seen.update(added=output[0])),
        layer.get_submodule("mlp").register_forward_pre_hook(lambda _, __: (norm(seen["input"] + seen["added"]),)),
    ]


def losses(name: str) -> dict[str, object]:
    model = AutoModelForCausalLM.from_pretrained(
        ROOT / name, dtype=torch.float32, attn_implementation="eager", experts_implementation="eager"
    )
    layers = layers_of(model)
    ids = torch.tensor([PROMPT])

    def loss(hooks: list[RemovableHandle]) -> float:
        logits = model(ids, use_cache=False).logits[0]
        for hook in hooks:
            hook.remove()
        return round(float(torch.nn.functional.cross_entropy(logits[:-1], ids[0, 1:])), 6)

    ways: dict[str, Callable[[Module], list[RemovableHandle]]] = {
        "parallel": lambda layer: switch_block(layer, FFN_NORMS[name]),
        "twice": run_twice,
        "skipped": skip,
    }
    return {"loss": loss([])} | {way: [loss(rewire(layer)) for layer in layers] for way, rewire in ways.items()}


def main() -> None:
    torch.set_grad_enabled(False)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    lines = [f"{json.dumps(name)}: {json.dumps(losses(name))}" for name in FFN_NORMS]
    (ROOT.parent / "rewirings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
