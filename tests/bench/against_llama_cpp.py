"""Times Blockscope and llama.cpp in turn on SmolLM2-135M with two threads, for docs/internals/performance.md.

Needs tests/reference/requirements.txt, a build with the benchmarks (./run test), the model from the Hugging Face hub,
and llama-bench, llama-quantize and GNU time on the PATH.
"""

import json
import os
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "bench_engine_speed"
MODEL = "HuggingFaceTB/SmolLM2-135M"
FORMATS = ["F32", "Q8_0"]
ROUNDS = 3
PROMPT = 256
DECODED = 32


def write_gguf(folder: Path, path: Path) -> None:
    """The same weights in F32. Times depend neither on the tokenizer nor on the order of rotary columns."""
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        writer.add_tensor(f"{names.get_name(name.removesuffix('.weight'))}.weight", tensor.float().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def llama_milliseconds(path: Path) -> tuple[float, float]:
    """For the prompt, and for one decoded token: each the faster of with and without flash attention."""
    command = ["llama-bench", "-m", path, "-t", 2, "-ngl", 0, "-fa", "0,1", "-p", PROMPT, "-n", DECODED, "-r", 2]
    output = subprocess.check_output([*map(str, command), "-o", "json"], stderr=subprocess.DEVNULL)
    tests = json.loads(output)
    prompt, decoding = (
        min(statistics.median(test["samples_ns"]) / 1e6 for test in tests if test[count] > 0)
        for count in ["n_prompt", "n_gen"]
    )
    return prompt, decoding / DECODED


def own_milliseconds(work: str, folder: Path, tokens: int, repeats: int) -> float:
    return float(subprocess.check_output([str(word) for word in [PROGRAM, work, folder, tokens, repeats]]))


def opening(folder: Path) -> tuple[float, float]:
    """The milliseconds to open the model and run one token, and the peak memory for that in bytes."""
    # A child of this large process would inherit its peak, so GNU time stands between.
    command = ["time", "-f", "%M", PROGRAM, "open", folder, 1, 0]
    ended = subprocess.run([str(word) for word in command], capture_output=True, check=True)
    return float(ended.stdout), 1024 * float(ended.stderr)


def main() -> None:
    # Blockscope takes a thread for each core that it may run on.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    hf_hub_download(MODEL, "config.json")
    hf_hub_download(MODEL, "tokenizer.json")
    weights = Path(hf_hub_download(MODEL, "model.safetensors"))
    folder = weights.parent
    rounds: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    reading = []
    openings = []
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: Path(scratch, f"{name}.gguf") for name in FORMATS}
        write_gguf(folder, files["F32"])
        for name in FORMATS[1:]:
            subprocess.run(["llama-quantize", files["F32"], files[name], name], capture_output=True, check=True)
        os.sync()
        for _ in range(ROUNDS):
            prompt = own_milliseconds("pass", folder, PROMPT, 3)
            rounds["Blockscope, BF16"].append((prompt, own_milliseconds("decode", folder, 1, DECODED)))
            reading.append(own_milliseconds("read", folder, 0, DECODED))
            openings.append(opening(folder))
            for name, path in files.items():
                rounds[f"llama.cpp, {name}"].append(llama_milliseconds(path))

    print(f"| Program and weights | Prefill of {PROMPT} tokens, ms | A decoded token, ms |\n| --- | --- | --- |")
    for title, times in rounds.items():
        prompt, token = (statistics.median(column) for column in zip(*times, strict=True))
        print(f"| {title} | {prompt:.0f} | {token:.1f} |")
    print(f"\nReading the weights once: {statistics.median(reading):.1f} ms")
    milliseconds, peak = (statistics.median(column) for column in zip(*openings, strict=True))
    print(f"Opening and one token: {milliseconds:.0f} ms, {peak / weights.stat().st_size:.2f} times the file's size")


if __name__ == "__main__":
    main()
