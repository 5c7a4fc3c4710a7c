"""Times Blockscope and eager PyTorch in turn on the same weights, and prints the manual's table.

Needs tests/reference/requirements.txt, a build with the benchmarks (./run test), and GPT-2 from the Hugging Face hub.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForCausalLM, LlamaConfig, LlamaForCausalLM

sys.path.append(str(Path(__file__).resolve().parents[1] / "reference"))
from make_explanations import HookedModel

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "bench_engine_speed"
ROUNDS = 3
Work = Callable[[], object]


def median_milliseconds(work: Work, repeats: int) -> float:
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def traced(folder: Path, tokens: int, decode: bool) -> Callable[[], Work]:
    """A maker of fresh work, in which every module's output is kept as a trace would keep it."""
    model: Any = AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager").eval().requires_grad_(False)
    kept: list[object] = []
    for module in model.modules():
        module.register_forward_hook(lambda _module, _inputs, output: kept.append(output))
    ids = torch.arange(tokens)[None]

    def whole_pass() -> object:
        kept.clear()
        return model(ids)

    def decoding() -> Work:
        cache = model(ids).past_key_values
        return lambda: model(ids[:, -1:], past_key_values=cache)

    return decoding if decode else lambda: whole_pass


def head_sweep(folder: Path, tokens: int) -> Callable[[], Work]:
    """Every head patched from one prompt into another, with a hook and a forward pass for each."""
    hooked = HookedModel(folder, 0, 1)
    hooked.model.requires_grad_(False)
    ids = list(range(tokens))
    return lambda: lambda: hooked.sweep_heads(ids, ids[::-1])


def cups_step() -> Work:
    """The cup shuffle's shapes and optimiser. The time does not depend on the weights or the targets."""
    width, heads, batch, tokens = 32, 4, 64, 8
    shapes = [(6, width), (tokens, width), *[(width, width)] * 4, (width, 128), (128, width), (width, 6)]
    matrices = [torch.nn.Parameter(torch.randn(shape) / 6) for shape in shapes]
    gains = [torch.nn.Parameter(torch.ones(width)) for _ in range(3)]
    embed, positions, w_q, w_k, w_v, w_o, up, down, head = matrices
    optimiser = torch.optim.AdamW(matrices + gains)
    functional = torch.nn.functional

    def step() -> None:
        ids = torch.randint(6, (batch, tokens))
        x = embed[ids] + positions
        for _ in range(4):
            n = functional.rms_norm(x, [width], gains[0])
            q, k, v = ((n @ w).view(batch, tokens, heads, -1).transpose(1, 2) for w in (w_q, w_k, w_v))
            x = x + functional.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2) @ w_o
            x = x + torch.relu(functional.rms_norm(x, [width], gains[1]) @ up).square() @ down
            x = functional.rms_norm(x, [width], gains[2])
        optimiser.zero_grad()
        functional.cross_entropy((x @ head).flatten(0, 1), ids.flatten()).backward()
        torch.nn.utils.clip_grad_norm_(matrices + gains, 1)
        optimiser.step()

    return step


def report(title: str, arguments: list[object], repeats: int, make_work: Callable[[], Work]) -> None:
    command = [str(word) for word in [PROGRAM, *arguments, repeats]]
    rounds = [
        (float(subprocess.check_output(command)), median_milliseconds(make_work(), repeats)) for _ in range(ROUNDS)
    ]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"| {title} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.2g} |", flush=True)


def main() -> None:
    # Blockscope takes a thread for each core that it may run on.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    torch.set_num_threads(2)
    print("| Work | Blockscope, ms | PyTorch, ms | Times as fast |\n| --- | --- | --- | --- |")
    for width, layers, tokens in [(32, 2, 8), (128, 4, 64)]:
        sizes = {"hidden_size": width, "intermediate_size": 4 * width, "num_hidden_layers": layers}
        with tempfile.TemporaryDirectory() as folder:
            LlamaForCausalLM(LlamaConfig(vocab_size=64, num_attention_heads=4, **sizes)).save_pretrained(folder)
            title = f"traced pass: Llama shape, width {width}, {layers} layers, {tokens} tokens"
            report(title, ["pass", folder, tokens], 100, traced(Path(folder), tokens, decode=False))
    report("training step: cup shuffle, 4 loops, batch 64", ["train", "-", 0], 60, cups_step)

    hf_hub_download("openai-community/gpt2", "config.json")
    gpt2 = Path(hf_hub_download("openai-community/gpt2", "model.safetensors")).parent
    report("GPT-2, one decoded token after 16", ["decode", gpt2, 16], 15, traced(gpt2, 16, decode=True))
    report("GPT-2, prefill of 64 tokens", ["pass", gpt2, 64], 5, traced(gpt2, 64, decode=False))
    report("GPT-2, patching 144 heads on 14 tokens", ["sweep", gpt2, 14], 1, head_sweep(gpt2, 14))


if __name__ == "__main__":
    main()
