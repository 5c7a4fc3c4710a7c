"""Records what PyTorch's autograd and optimisers make of the tiny checkpoints, in gradients.json.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_gradients.py

It takes the weights of folders in checkpoints/, so run make_references.py first.
"""

import json
from collections.abc import Callable

import torch
import transformers
from make_references import PROMPT, ROOT, layers_of
from make_rewirings import run_twice
from torch import Tensor
from torch.nn import Module
from transformers import AutoModelForCausalLM, PreTrainedModel

FAMILIES = ["gpt2", "gptj", "gpt_neox", "llama", "phi", "gemma2", "qwen3-yarn", "olmo2", "mixtral", "deepseek_v3"]

# Our name for the ending of theirs, in the first layer.
WEIGHTS = {
    "layer1.attn.k.weight": "k_proj.weight",
    "layer1.attn.o.weight": "o_proj.weight",
    "layer1.attn.norm.gain": "input_layernorm.weight",
    "layer1.ffn.gate.weight": "mlp.gate_proj.weight",
    "layer1.ffn.router.weight": "mlp.gate.weight",
}


def load(name: str) -> PreTrainedModel:
    model: PreTrainedModel = AutoModelForCausalLM.from_pretrained(
        ROOT / name, dtype=torch.float32, attn_implementation="eager", experts_implementation="eager"
    )
    # The row of a padding token would otherwise get no gradient from its lookup.
    model.get_input_embeddings().padding_idx = None
    return model


def loss_of(model: Module) -> Tensor:
    ids = torch.tensor([PROMPT])
    return torch.nn.functional.cross_entropy(model(ids, use_cache=False).logits[0, :-1], ids[0, 1:])


def first_rows(tensor: Tensor | None) -> list[list[float]]:
    assert tensor is not None
    return [[round(value, 6) for value in row] for row in torch.atleast_2d(tensor)[: len(PROMPT)].tolist()]


def gradients(name: str, twice: bool = False) -> dict[str, object]:
    model = load(name)
    layers = layers_of(model)
    if twice:
        run_twice(layers[0])
    streams: list[Tensor] = []
    for layer in layers:
        layer.register_forward_pre_hook(lambda _, args: streams.append(args[0]))
    loss = loss_of(model)
    for stream in streams:
        stream.retain_grad()
    loss.backward()

    found = {"embed.tokens": first_rows(model.get_input_embeddings().get_parameter("weight").grad)}
    for number, stream in enumerate(streams, 1):
        assert stream.grad is not None
        found[f"pass1.layer{number}.resid_pre"] = first_rows(stream.grad[0])
    for ours, ending in WEIGHTS.items():
        for theirs, weight in layers[0].named_parameters():
            # Ours are [inputs, outputs].
            if theirs.endswith(ending) and weight.grad is not None:
                found[ours] = first_rows(weight.grad.t())
    settings = ["twice_layers=1"] if twice else []
    return {"checkpoint": name, "settings": settings, "loss": round(loss.item(), 6), "gradients": found}


def after_one_step(rule: str, make: Callable[[list[dict[str, object]]], torch.optim.Optimizer]) -> dict[str, object]:
    model = load("llama")
    matrices = [weight for weight in model.parameters() if weight.dim() == 2]
    others = [weight for weight in model.parameters() if weight.dim() == 1]
    optimiser = make([{"params": matrices}, {"params": others, "weight_decay": 0.0}])
    loss_of(model).backward()
    optimiser.step()
    model.zero_grad()
    loss = loss_of(model)
    loss.backward()
    return {
        "checkpoint": "llama",
        "settings": ["stepped=on", f"optimiser={rule}", "step_rate=0.02"],
        "loss": round(loss.item(), 6),
        "gradients": {"embed.tokens": first_rows(model.get_input_embeddings().get_parameter("weight").grad)},
    }


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    cases = [gradients(name) for name in FAMILIES] + [
        gradients("llama", twice=True),
        after_one_step("descent", lambda groups: torch.optim.SGD(groups, lr=0.02)),
        after_one_step("adamw", lambda groups: torch.optim.AdamW(groups, lr=0.02, weight_decay=0.01)),
    ]
    (ROOT.parent / "gradients.json").write_text("[\n" + ",\n".join(json.dumps(case) for case in cases) + "\n]\n")


if __name__ == "__main__":
    main()
