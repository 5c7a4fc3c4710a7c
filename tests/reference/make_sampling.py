"""Records the distributions that transformers draws tokens from, for tests/engine/graph/sampling_test.cpp.

pip install -r tests/reference/requirements.txt
python tests/reference/make_sampling.py
"""

import json
from pathlib import Path

import torch
from transformers import LogitsProcessorList, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

SETTINGS = [
    (0.7, 0, 1.0),
    (1.0, 1, 1.0),
    (1.5, 3, 1.0),
    (1.0, 99, 1.0),
    (1.0, 0, 0.0),
    (1.0, 0, 0.5),
    (0.5, 0, 0.8),
    (3.0, 0, 0.8),
    (2.0, 5, 0.6),
]


def case(logits: list[float], temperature: float, top_k: int, top_p: float) -> dict[str, object]:
    """The warpers are those that generate() uses for these settings, in its order."""
    warpers = LogitsProcessorList([TemperatureLogitsWarper(temperature)])
    if top_k > 0:
        warpers.append(TopKLogitsWarper(top_k))
    if top_p < 1:
        warpers.append(TopPLogitsWarper(top_p))
    scores = warpers(torch.zeros(1, 1, dtype=torch.long), torch.tensor([logits]))
    chances = [float(f"{chance:.6g}") for chance in scores.softmax(-1)[0].tolist()]
    return {"logits": logits, "temperature": temperature, "top_k": top_k, "top_p": top_p, "chances": chances}


def main() -> None:
    torch.manual_seed(1)
    spread = [round(value, 2) for value in (2 * torch.randn(10)).tolist()]
    rows = [spread, [round(value - 100, 2) for value in reversed(spread)], [1.0, 3.0, 1.0, 2.0, 1.0, 0.0], [0.0] * 10]
    lines = [json.dumps(case(row, *settings)) for row in rows for settings in SETTINGS]
    (Path(__file__).parent / "sampling.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
