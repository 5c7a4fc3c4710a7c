"""Compares the engine with transformers on real checkpoints. It downloads up to 1.4 GB into the Hugging Face cache.

    pip install -r tests/reference/requirements.txt
    cmake --build build --target blockscope real_model_probe
    python tests/reference/check_real_models.py [NAME...]

Blockscope's own downloader fetches the files, and transformers must then find them in the cache. The reference runs in
float64. Logits must lie within 1e-3 of it. Where transformers' own float32 run does not, as with Pythia's logits of
over 1,000, they must lie within twice that run's distance. GPT-2 must also show its known circuits.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from make_explanations import HookedModel
from make_tokenizers import prompts
from transformers import AutoModelForCausalLM, AutoTokenizer

GPT2 = "openai-community/gpt2"
MODELS = ["distilbert/distilgpt2", GPT2, "EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M"]
PROMPT = "The capital of France is Paris, and the capital of Italy is"
NEW_TOKENS = 20
TOLERANCE = 1e-3
GPT2_MEMORY_BYTES = 1.2e9
PATCHED_HEADS = {
    (8, 10): -0.630,
    (7, 3): -1.016,
    (7, 9): -1.087,
    (5, 5): -1.213,
    (8, 6): -1.230,
    (9, 9): -1.306,
    (10, 7): -2.598,
}


def ask_engine(probe: Path, name: str, texts: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "logits"
        request = {"name": name, "prompt": PROMPT, "new_tokens": NEW_TOKENS, "texts": texts, "logits_file": str(file)}
        answer = subprocess.run([probe], input=json.dumps(request).encode(), stdout=subprocess.PIPE, check=True)
        report: dict[str, Any] = json.loads(answer.stdout)
        report["logits"] = torch.frombuffer(bytearray(file.read_bytes()), dtype=torch.float32).view(NEW_TOKENS, -1)
    return report


def reference_logits(name: str, dtype: torch.dtype, ids: list[int]) -> torch.Tensor:
    """Before each of the last NEW_TOKENS of `ids`."""
    model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype, local_files_only=True)
    with torch.no_grad():
        return model(torch.tensor([ids[:-1]])).logits[0, -NEW_TOKENS:].double()


def why_checks(probe: Path, heads: dict[str, list[float]]) -> dict[str, bool]:
    """GPT-2's known circuits. Heads are layer.head from 0, as in papers."""
    prompt, source = (f"When Mary and John went to the store, {giver} gave a drink to" for giver in ("Mary", "John"))
    tokenizer = AutoTokenizer.from_pretrained(GPT2, local_files_only=True)
    mary, john = tokenizer.encode(" Mary John")
    folder = Path(hf_hub_download(GPT2, "config.json", local_files_only=True)).parent
    asked = {"model": folder, "prompt": prompt, "source-prompt": source, "answer": mary, "against": john}
    flags = [f"--{flag}={value}" for flag, value in asked.items()]
    ours = json.loads(subprocess.check_output([probe.with_name("blockscope"), "explain", *flags, "--json"]))
    patched = torch.tensor(ours["patching"]["heads"])
    with torch.no_grad():
        hooked = HookedModel(folder, mary, john).sweep_heads(tokenizer.encode(prompt), tokenizer.encode(source))
    gap = (patched - torch.tensor(hooked)).abs().max()
    ranked = sorted(range(144), key=lambda at: -heads["induction"][at])
    induction = [f"{at // 12}.{at % 12}" for at in ranked[:5]]
    previous = heads["previous"][4 * 12 + 11]
    print(f"  patching differs by {gap:.1e} from hooks; induction heads {induction}; 4.11 looks back {previous:.1%}")
    return {
        "other metrics": abs(ours["metric"] + 1.789) < 1e-3 and abs(ours["source_metric"] - 2.006) < 1e-3,
        "other patching figures": all(abs(patched[head] - value) < 1e-3 for head, value in PATCHED_HEADS.items()),
        "patching differs from hooks": gap < TOLERANCE,
        "other induction heads": set(induction) == {"5.5", "7.10", "6.9", "5.1", "7.2"},
        "4.11 is no previous-token head": previous > 0.98,
    }


def failures(probe: Path, name: str) -> list[str]:
    texts = prompts(2000)
    try:
        ours = ask_engine(probe, name, texts)
    except subprocess.CalledProcessError:
        return ["could not be fetched or run"]
    tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=True)
    miscut = [text for text, ids in zip(texts, ours["cuts"], strict=True) if tokenizer.encode(text) != ids]

    # If each of our tokens is the reference's first choice after those before it, its greedy text is ours.
    exact = reference_logits(name, torch.float64, ours["ids"])
    single = reference_logits(name, torch.float32, ours["ids"])
    greedy = tokenizer.encode(PROMPT) + exact.argmax(-1).tolist()
    difference = (ours["logits"] - exact).abs().max().item()
    rounding = (single - exact).abs().max().item()
    allowed = TOLERANCE if rounding <= TOLERANCE else 2 * rounding
    print(
        f"{name}: {ours['text']!r}\n"
        f"  logits differ by {difference:.1e} from float64 and {(ours['logits'] - single).abs().max():.1e} from float32"
        f" (these two by {rounding:.1e}; largest logit {exact.abs().max():.0f})\n"
        f"  {len(texts) - len(miscut)} of {len(texts)} texts cut alike\n"
        f"  load {ours['load_seconds']:.2f} s, 64 tokens {ours['trace_seconds']:.2f} s,"
        f" peak {ours['peak_bytes'] / 1e6:.0f} MB, search {ours['search_seconds'] * 1e3:.1f} ms",
        flush=True,
    )
    checks = {
        f"logits differ by more than {allowed:.1e}": difference <= allowed,
        "other greedy tokens": greedy == ours["ids"],
        f"cuts differently {miscut[:3]!r}": not miscut,
        "too much memory": name != GPT2 or ours["peak_bytes"] < GPT2_MEMORY_BYTES,
    }
    if name == GPT2:
        checks |= why_checks(probe, ours["head_scores"])
    return [complaint for complaint, passed in checks.items() if not passed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=MODELS)
    parser.add_argument("--probe", type=Path, default=Path(__file__).parents[2] / "build/real_model_probe")
    arguments = parser.parse_args()
    failed = [f"{name}: {failure}" for name in arguments.names for failure in failures(arguments.probe, name)]
    if failed:
        sys.exit("\n".join(failed))
    print("All agree.")


if __name__ == "__main__":
    main()
