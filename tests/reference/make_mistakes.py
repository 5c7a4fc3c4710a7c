"""Writes a model in PyTorch as a student would, makes each known mistake in it, and saves its tensors in mistakes/.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_mistakes.py build/blockscope

Only the weights come from Blockscope. It also writes the odd and bad files of tests/fuzz/inputs/tensors/.
"""

import io
import json
import math
import pickle
import subprocess
import sys
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save, save_file
from torch import Tensor
from torch.nn import functional

ROOT = Path(__file__).resolve().parent
PROMPT = [0, 1, 3, 5, 2]
HEADS = 4
SAVED = ["attn.scores", "attn.pattern", "attn.mix", "attn.gathered", "resid_post"]


@dataclass
class Case:
    """`slip` is what the student does, and `diagnosis` what Blockscope must call it."""

    slip: str
    diagnosis: str | None
    first_difference: str | None
    model: str = "serial"
    generate: int = 1
    dtype: torch.dtype = torch.float32


SCORES, PATTERN, GATHERED, POST = (
    f"pass1.layer1.{name}" for name in ("attn.scores", "attn.pattern", "attn.gathered", "resid_post")
)
CASES = [
    *(
        Case(f"right-{model}-{str(dtype).removeprefix('torch.')}", None, None, model, generate, dtype)
        for model, generate in (("serial", 1), ("parallel", 1), ("looped", 4))
        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64)
    ),
    Case("no-scale", "no-scale", SCORES),
    Case("no-scale", "no-scale", SCORES, dtype=torch.float16),
    Case("scale-by-width", "scale-by-width", SCORES),
    Case("no-mask", "no-mask", PATTERN),
    Case("mask-after-softmax", "mask-after-softmax", PATTERN),
    Case("softmax-axis", "softmax-axis", PATTERN),
    Case("split-by-view", "split-without-transpose", SCORES),
    Case("both-by-view", "split-without-transpose", SCORES),
    Case("merge-by-view", "merge-without-transpose", GATHERED),
    Case("heads-reversed", "head-order", GATHERED),
    Case("heads-shuffled", "head-order", GATHERED),
    Case("transposed-k", "weight-transposed", SCORES),
    Case("transposed-o", "weight-transposed", POST),
    Case("transposed-qkvo", "weight-transposed", SCORES),
    Case("no-residual-attn", "no-residual", POST),
    Case("no-residual-ffn", "no-residual", POST),
    Case("no-residual-attn-ffn", "no-residual", POST),
    Case("no-residual-attn-ffn", "no-residual", POST, "parallel"),
    Case("norm-after", "norm-after", SCORES),
    Case("norm-after", "norm-after", SCORES, "parallel"),
    Case("serial", "serial-for-parallel", POST, "parallel"),
    Case("parallel", "parallel-for-serial", POST),
    Case("fused-split-by-head", "fused-order", SCORES),
    Case("fused-split-in-thirds", "fused-order", SCORES),
    Case("other-rotary", "rotary-style", SCORES),
    Case("other-rotary", "rotary-style", SCORES, "looped", 4),
    Case("one-cache", "one-cache-for-all-passes", SCORES, "looped", 4),
    Case("sigmoid-for-softmax", None, PATTERN),
    Case("one-cache-appended", "one-cache-for-all-passes", "logits", "looped", 4),
]


def evaluate(program: str, case: Case, names: list[str]) -> Any:  # noqa: ANN401
    scene = ["--model", case.model, "--ids", ",".join(map(str, PROMPT)), "--generate", str(case.generate)]
    asked = [word for name in names for word in ("--tensor", name)]
    return json.loads(
        subprocess.run([program, "eval", *scene, *asked, "--json"], check=True, capture_output=True).stdout
    )


def weight_names(model: str) -> list[str]:
    names = [f"attn.{matrix}.weight" for matrix in "qkvo"] + ["attn.norm.gain", "ffn.up.weight", "ffn.down.weight"]
    outer = ["embed.tokens", "final_norm.gain", "head.weight"]
    if model == "parallel":
        names += ["attn.norm.bias", "ffn.up.bias", "ffn.down.bias"]
        outer += ["final_norm.bias", "head.bias"]
    else:
        names += ["ffn.norm.gain", "ffn.gate.weight"]
    if model == "looped":
        names += ["attn.out_norm.gain", "ffn.out_norm.gain"]
    return outer + [f"layer{layer}.{name}" for layer in ((1,) if model == "looped" else (1, 2)) for name in names]


@dataclass
class Student:
    """The starters serial, parallel and looped."""

    case: Case
    weights: dict[str, Tensor]
    cache: dict[str, Tensor] = field(default_factory=dict)
    saved: dict[str, list[Tensor]] = field(default_factory=dict)

    def keep(self, name: str, x: Tensor) -> Tensor:
        self.saved.setdefault(name, []).append(x)
        return x

    def linear(self, name: str, x: Tensor) -> Tensor:
        weight = self.weights[f"{name}.weight"]
        slip, _, matrices = self.case.slip.partition("-")
        if slip == "transposed" and ".attn." in name and name[-1] in matrices:
            return functional.linear(x, weight)
        return x @ weight + self.weights.get(f"{name}.bias", 0)

    def norm(self, name: str, x: Tensor) -> Tensor:
        gain = self.weights[f"{name}.gain"][0]
        if self.case.model == "parallel":
            return functional.layer_norm(x, gain.shape, gain, self.weights[f"{name}.bias"][0], 1e-5)
        return functional.rms_norm(x, gain.shape, gain, 1e-5)

    def rotate(self, x: Tensor, start: int) -> Tensor:
        pairs = (self.case.model == "parallel") != (self.case.slip == "other-rotary")
        width = x.shape[-1] // (2 if self.case.model == "parallel" else 1)
        angles = torch.outer(torch.arange(start, start + x.shape[1]), 10000 ** (-torch.arange(0, width, 2) / width))
        cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)
        first, second = (
            (slice(0, width, 2), slice(1, width, 2)) if pairs else (slice(width // 2), slice(width // 2, width))
        )
        turned = x.clone()
        turned[..., first] = x[..., first] * cos - x[..., second] * sin
        turned[..., second] = x[..., first] * sin + x[..., second] * cos
        return turned

    def heads(self, layer: str, x: Tensor) -> list[Tensor]:
        tokens, slip = len(x), self.case.slip
        q, k, v = (self.linear(f"{layer}.attn.{matrix}", x) for matrix in "qkv")
        if slip == "fused-split-by-head":
            q, k, v = torch.cat([q, k, v], -1).view(tokens, HEADS, -1).chunk(3, -1)
        if slip == "fused-split-in-thirds":
            q, k, v = torch.cat([each.view(tokens, HEADS, -1) for each in (q, k, v)], -1).flatten(1).chunk(3, -1)
        if slip in ("split-by-view", "both-by-view"):
            return [each.view(HEADS, tokens, -1) for each in (q, k, v)]
        return [each.reshape(tokens, HEADS, -1).transpose(0, 1) for each in (q, k, v)]

    def cached(self, name: str, new: Tensor, start: int) -> Tensor:
        if self.case.slip.startswith("one-cache"):
            name = name.partition(".")[2]
        if self.case.slip == "one-cache-appended":
            self.cache[name] = torch.cat([self.cache[name], new], 1) if name in self.cache else new
            return self.cache[name]
        self.cache[name] = torch.cat([self.cache[name][:, :start], new], 1) if start else new
        return self.cache[name]

    def attention(self, block: str, layer: str, x: Tensor, start: int) -> Tensor:
        slip = self.case.slip
        q, k, v = self.heads(layer, x)
        k, v = self.cached(f"{block}.k", self.rotate(k, start), start), self.cached(f"{block}.v", v, start)
        scores = self.rotate(q, start) @ k.mT
        if slip != "no-scale":
            scores = scores / math.sqrt(x.shape[-1] if slip == "scale-by-width" else q.shape[-1])
        later = torch.ones(scores.shape[1:], dtype=torch.bool).triu(start + 1)
        if slip not in ("no-mask", "mask-after-softmax"):
            scores = scores.masked_fill(later, -math.inf)
        self.keep(f"{block}.attn.scores", scores)
        pattern = (
            scores.sigmoid() if slip == "sigmoid-for-softmax" else scores.softmax(1 if slip == "softmax-axis" else -1)
        )
        if slip == "mask-after-softmax":
            pattern = pattern.masked_fill(later, 0)
        mix = self.keep(f"{block}.attn.mix", self.keep(f"{block}.attn.pattern", pattern) @ v)
        if slip in ("merge-by-view", "both-by-view"):
            gathered = mix.reshape(len(x), -1)
        else:
            order = {"heads-reversed": [3, 2, 1, 0], "heads-shuffled": [2, 0, 1, 3]}.get(slip, range(HEADS))
            gathered = torch.cat([mix[head] for head in order], -1)
        out = self.linear(f"{layer}.attn.o", self.keep(f"{block}.attn.gathered", gathered))
        return self.norm(f"{layer}.attn.out_norm", out) if self.case.model == "looped" else out

    def ffn(self, layer: str, x: Tensor) -> Tensor:
        up = self.linear(f"{layer}.ffn.up", x)
        if self.case.model == "parallel":
            return self.linear(f"{layer}.ffn.down", functional.gelu(up, approximate="tanh"))
        out = self.linear(f"{layer}.ffn.down", functional.silu(self.linear(f"{layer}.ffn.gate", x)) * up)
        return self.norm(f"{layer}.ffn.out_norm", out) if self.case.model == "looped" else out

    def block(self, block: str, layer: str, x: Tensor, start: int) -> Tensor:
        slip, parallel = self.case.slip, self.case.model == "parallel"
        first, second = f"{layer}.attn.norm", f"{layer}.{'attn' if parallel else 'ffn'}.norm"
        if slip == "norm-after" and parallel:
            return self.norm(first, x + self.attention(block, layer, x, start) + self.ffn(layer, x))
        if slip == "norm-after":
            x = self.norm(first, x + self.attention(block, layer, x, start))
            return self.norm(second, x + self.ffn(layer, x))
        lost = slip.split("-")[2:] if slip.startswith("no-residual") else []
        attended = self.attention(block, layer, self.norm(first, x), start)
        if slip == "parallel" or (parallel and slip != "serial"):
            both = attended + self.ffn(layer, self.norm(second, x))
            return both if lost else x + both
        x = attended if "attn" in lost else x + attended
        out = self.ffn(layer, self.norm(second, x))
        return out if "ffn" in lost else x + out

    def forward(self, ids: list[int], start: int) -> None:
        x = self.weights["embed.tokens"][ids]
        passes, layers = (3, 1) if self.case.model == "looped" else (1, 2)
        for number in range(1, passes + 1):
            for layer in (f"layer{each}" for each in range(1, layers + 1)):
                block = f"pass{number}.{layer}"
                x = self.keep(f"{block}.resid_post", self.block(block, layer, x, start))
            x = self.norm("final_norm", x)
        self.keep("logits", self.linear("head", x))

    def whole(self, name: str) -> Tensor:
        """The calls' rows in turn. A token's row of scores is filled up to the last token."""
        pieces = self.saved[name]
        return torch.cat([functional.pad(piece, (0, pieces[-1].shape[-1] - piece.shape[-1])) for piece in pieces], -2)


def tensors_of(program: str, case: Case) -> dict[str, Tensor]:
    ours = evaluate(program, case, weight_names(case.model))
    student = Student(case, {name: torch.tensor(rows).to(case.dtype) for name, rows in ours["tensors"].items()})
    student.forward(PROMPT, 0)
    for place, token in enumerate(ours["generated"][:-1]):
        # Those with one cache decode their own tokens, and the others are fed the scene's.
        own = int(student.saved["logits"][-1][-1].argmax())
        student.forward([own if case.slip.startswith("one-cache") else token], len(PROMPT) + place)
    # With too many keys, that student's scores have a shape that is refused. The starter saves only the logits.
    saved = [] if case.slip == "one-cache-appended" else SAVED
    return {name: student.whole(name) for name in [*(f"pass1.layer1.{name}" for name in saved), "logits"]}


def zipped(entries: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """With no dates, so that the bytes are the same every time."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def written(writer: Any, *values: Any, **named: Any) -> bytes:  # noqa: ANN401
    file = io.BytesIO()
    writer(file, *values, **named)
    return file.getvalue()


def write_cases(program: str) -> None:
    folder = ROOT / "mistakes"
    folder.mkdir(exist_ok=True)
    listed = []
    for number, case in enumerate(CASES):
        tensors = tensors_of(program, case)
        # The formats take turns: safetensors with a batch, a stored .npz, and a deflated one in Fortran's order.
        form = 0 if case.dtype == torch.bfloat16 else number % 3
        stem = case.slip if case.slip.startswith("right") else f"{case.slip}-{case.model}-{case.dtype.itemsize * 8}"
        path = folder / f"{stem}.{'npz' if form else 'safetensors'}"
        if form == 0:
            save_file({name: tensor[None].contiguous() for name, tensor in tensors.items()}, path)
        elif form == 1:
            np.savez(path, **{name: tensor.numpy() for name, tensor in tensors.items()})
        else:
            np.savez_compressed(path, **{name: np.asfortranarray(tensor.numpy()) for name, tensor in tensors.items()})
        scene = {"model": case.model, "ids": ",".join(map(str, PROMPT)), "generate": str(case.generate)}
        listed.append({"file": path.name, **scene, "diagnosis": case.diagnosis, "first": case.first_difference})
    (folder / "cases.json").write_text("[\n" + ",\n".join(json.dumps(case) for case in listed) + "\n]\n")


def write_odd_files() -> None:
    """For the model six, whose `embed` is 4 by 6."""
    counted = np.arange(24, dtype=np.float32).reshape(4, 6)
    npy = written(np.save, counted)
    stored = zipped({"embed.npy": npy}, zipfile.ZIP_STORED)
    claims_much = bytearray(zipped({"embed.npy": npy}))
    size_at = claims_much.index(b"PK\x01\x02") + 24
    claims_much[size_at : size_at + 4] = (1 << 31).to_bytes(4, "little")
    raw_bfloat16 = torch.tensor(counted).bfloat16().view(torch.int16).numpy().view("V2")
    files = {
        "read-safetensors": save({"embed": torch.tensor(counted)}),
        "read-stored": written(np.savez, embed=counted),
        "read-deflated-fortran": written(np.savez_compressed, embed=np.asfortranarray(counted[None].astype("f2"))),
        "read-big-endian": written(np.savez, embed=counted.astype(">f8")),
        "read-bfloat16": written(np.savez, embed=raw_bfloat16),
        "read-version-2": zipped({"embed.npy": written(np.lib.format.write_array, counted, version=(2, 0))}),
        "refused-pickle": pickle.dumps({"embed": [1.0]}),
        "refused-torch-save": written(lambda file: torch.save({"embed": torch.tensor(counted)}, file)),
        "refused-objects": written(np.savez, np.array({"embed": 1.0})),
        "refused-one-array": npy,
        "refused-integers": written(np.savez, embed=counted.astype("i8")),
        "refused-safetensors-integers": save({"embed": torch.tensor(counted).long()}),
        "refused-no-arrays": written(np.savez),
        "refused-other-zip": zipped({"notes.txt": b"hello"}),
        "refused-cut-off": stored[:-30],
        "refused-checksum": stored.replace(counted[1].tobytes(), counted[2].tobytes()),
        "refused-short-array": zipped({"embed.npy": npy[:-4]}),
        "refused-unpacks-large": bytes(claims_much),
        "refused-unknown-name": written(np.savez, **{"pass1.layer1.attn.patern": counted}),
        "refused-short-name": written(np.savez, gathered=counted),
        "refused-shape": written(np.savez, embed=counted.T),
        "refused-nan": written(np.savez, embed=np.where(counted == 8, np.nan, counted)),
        "refused-infinity": written(np.savez, embed=np.where(counted == 8, np.inf, counted)),
    }
    folder = ROOT.parent / "fuzz" / "inputs" / "tensors"
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    write_cases(sys.argv[1])
    write_odd_files()
