"""Runs exported modules and filled-in starters in PyTorch, and compares them with `blockscope eval`.

    pip install torch safetensors ruff
    python tests/reference/check_pytorch_export.py build/blockscope [CASES]

It takes every built-in starter model and reference checkpoint, and then CASES seeded random specs and plans.
Ruff checks all that is exported. It exits with 1 if anything is wrong.
"""

import contextlib
import io
import json
import random
import re
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from pytorch_export_cases import CHECKPOINTS, IDS, random_plan, random_settings, write_unusual_model
from pytorch_export_solutions import solved
from safetensors.torch import load_file
from torch import Tensor

TOLERANCE = 1e-4
RUFF_SETTINGS = Path(__file__).parents[2] / ".ruff.toml"


def run_script(script: Path, *arguments: str) -> str:
    """As the main program, but in this process, since importing torch takes seconds."""
    sys.argv = [str(script), *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(script), run_name="__main__")
    return printed.getvalue()


def rows_of(tensor: Tensor) -> Tensor:
    """As `eval --tensor` gives them: a row for each token, with the heads side by side."""
    return tensor[0].transpose(0, 1).flatten(1) if tensor.dim() == 4 else tensor.flatten(0, -2)


class Checker:
    def __init__(self, program: str) -> None:
        self.program = program
        self.counts: Counter[str] = Counter()
        self.largest_gap = 0.0

    def blockscope(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.program, *arguments], capture_output=True, text=True, check=False)

    def evaluate(self, *arguments: str) -> Any:  # noqa: ANN401
        result = self.blockscope("eval", *arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def compare(self, what: str, theirs: Tensor, ours: Tensor) -> None:
        assert theirs.shape == ours.shape, f"{what} is {theirs.shape}, and should be {ours.shape}"
        gap = (theirs - ours).abs().max().item()
        assert gap <= TOLERANCE, f"{what} is off by {gap}"
        self.largest_gap = max(self.largest_gap, gap)

    def check(self, scene: list[str], folder: Path) -> None:
        if self.blockscope("eval", *scene).returncode != 0:
            self.counts["scenes that do not run"] += 1
            return
        exported = self.blockscope("export", *scene, "--pytorch", str(folder))
        if "in some layers and not in others" in exported.stderr:
            self.counts["refused for mixed fusion"] += 1
            return
        assert exported.returncode == 0, exported.stderr
        ours = self.evaluate(*scene)
        printed = run_script(folder / "model.py", "--ids", ",".join(map(str, ours["ids"])))
        self.compare("model.py's answer", torch.tensor(json.loads(printed)), torch.tensor(ours["logits"]))
        self.counts["modules"] += 1
        for starter in sorted(folder.glob("starter_*.py")):
            self.check_starter(starter)

    def check_starter(self, starter: Path) -> None:
        task = starter.stem.removeprefix("starter_")
        text = starter.read_text()
        try:
            run_script(starter)
        except NotImplementedError:
            pass
        else:
            raise AssertionError(f"{starter.name} runs as it is")
        solution = starter.with_name("solution.txt")
        solution.write_text(solved(task, text))
        run_script(solution)

        command = re.search(r"blockscope check scene\.toml (.*)--tensors (\S+)", text)
        assert command
        saved = load_file(starter.with_name(command[2]))
        # `check` knows both kinds of name in any scene. `eval` knows those of its head mode.
        scene = [str(starter.with_name("scene.toml")), *command[1].split()]
        scene += ["--set", "head_mode=loop" if task == "head" else "head_mode=batched"]
        ours = self.evaluate(*scene, *(f"--tensor={name}" for name in saved))["tensors"]
        for name, tensor in saved.items():
            theirs = rows_of(tensor)
            expected = torch.tensor([[cell or 0.0 for cell in row] for row in ours[name]])
            if name.endswith("scores"):
                theirs, expected = theirs.nan_to_num(neginf=0), expected.masked_fill(theirs.isinf(), 0)
            self.compare(f"{name} of {starter.name}", theirs, expected)
        self.counts[starter.name] += 1


def scenes(cases: int, scratch: Path) -> Iterator[list[str]]:
    for name in ("six", "serial", "parallel", "looped", "cups-4", "english-looped"):
        yield ["--model", name]
    for number, checkpoint in enumerate(sorted(CHECKPOINTS.iterdir())):
        yield ["--model", str(checkpoint), "--ids", IDS, *random_plan(random.Random(number))]
    for seed in range(cases):
        draw = random.Random(seed)
        model = write_unusual_model(draw, scratch / f"model-{seed}")
        yield ["--model", str(model), "--ids", IDS, *random_settings(draw), *random_plan(draw)]


def main() -> int:
    checker = Checker(sys.argv[1])
    cases = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        for number, scene in enumerate(scenes(cases, Path(scratch))):
            try:
                checker.check(scene, Path(scratch) / f"export-{number}")
            except Exception as error:
                checker.counts["failures"] += 1
                print(f"{' '.join(scene)}\n    {error!r}")
        ruff = [sys.executable, "-m", "ruff", "check", "--no-cache", "--output-format=concise"]
        linted = subprocess.run([*ruff, "--config", str(RUFF_SETTINGS), scratch], check=False)
    print(f"{dict(checker.counts)}\nThe largest gap is {checker.largest_gap:.2g}.")
    return int(checker.counts["failures"] > 0 or checker.counts["modules"] < (number + 1) / 2 or linted.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
