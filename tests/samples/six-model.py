"""A decoder-only transformer in plain PyTorch. It needs torch and safetensors.

    python model.py --ids 0,1,3,5

prints the logits of the last position. Shapes are noted as [B, T, ...]: batch and tokens.
"""

import argparse
import json
import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

# The model "Six columns" (untrained)
VOCABULARY = 8
POSITIONS = 64
LAYERS = 1
WIDTH = 6
HEADS = 3
HEAD_WIDTH = 2
FFN_WIDTH = 12
EPS = 1e-05


class Attention(nn.Module):
    """All heads at once: each projection is one matrix, whose output is split among them."""

    def __init__(self) -> None:
        super().__init__()
        self.q = nn.Linear(WIDTH, HEADS * HEAD_WIDTH, bias=False)
        self.k = nn.Linear(WIDTH, HEADS * HEAD_WIDTH, bias=False)
        self.v = nn.Linear(WIDTH, HEADS * HEAD_WIDTH, bias=False)
        self.o = nn.Linear(HEADS * HEAD_WIDTH, WIDTH, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        batch, tokens, _ = x.shape
        q = self.q(x)  # [B, T, HEADS * HEAD_WIDTH]
        k = self.k(x)
        v = self.v(x)
        q = q.view(batch, tokens, HEADS, HEAD_WIDTH).transpose(1, 2)  # [B, HEADS, T, HEAD_WIDTH]
        k = k.view(batch, tokens, HEADS, HEAD_WIDTH).transpose(1, 2)
        v = v.view(batch, tokens, HEADS, HEAD_WIDTH).transpose(1, 2)
        scores = q @ k.transpose(-2, -1) / math.sqrt(q.size(-1))  # [B, HEADS, T, T]
        unseen = torch.ones_like(scores, dtype=torch.bool).triu(1)  # later tokens
        scores = scores.masked_fill(unseen, -math.inf)
        pattern = scores.softmax(dim=-1)
        mix = pattern @ v  # [B, HEADS, T, HEAD_WIDTH]
        gathered = mix.transpose(1, 2).reshape(batch, tokens, HEADS * HEAD_WIDTH)
        return self.o(gathered)  # [B, T, WIDTH]


class FeedForward(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.up = nn.Linear(WIDTH, FFN_WIDTH, bias=False)
        self.act = nn.ReLU()
        self.down = nn.Linear(FFN_WIDTH, WIDTH, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        up = self.up(x)  # [B, T, FFN_WIDTH]
        activated = self.act(up)
        return self.down(activated)  # [B, T, WIDTH]


class SerialBlock(nn.Module):
    """The feed-forward network reads what attention has added to the stream."""

    def __init__(self) -> None:
        super().__init__()
        self.attn_norm = nn.RMSNorm(WIDTH, eps=EPS)
        self.ffn_norm = nn.RMSNorm(WIDTH, eps=EPS)
        self.attn = Attention()
        self.ffn = FeedForward()

    def forward(self, x: Tensor) -> Tensor:
        h = self.attn_norm(x)
        x = x + self.attn(h)
        h = self.ffn_norm(x)
        return x + self.ffn(h)


class Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = nn.Embedding(VOCABULARY, WIDTH)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.layers = nn.ModuleList(SerialBlock() for _ in range(LAYERS))
        self.final_norm = nn.RMSNorm(WIDTH, eps=EPS)
        self.head = nn.Linear(WIDTH, VOCABULARY, bias=False)

    def forward(self, ids: Tensor) -> Tensor:
        x = self.tokens(ids)  # [B, T, WIDTH]
        x = x + self.positions(torch.arange(ids.size(1), device=ids.device))
        for block in self.layers:
            x = block(x)
        x = self.final_norm(x)
        return self.head(x)  # [B, T, VOCABULARY]

    def next_token_probabilities(self, ids: Tensor) -> Tensor:
        return self(ids)[:, -1].softmax(dim=-1)  # [B, VOCABULARY]


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints the logits of the last position.")
    parser.add_argument("--ids", required=True, help="token ids, with commas between")
    ids = [int(piece) for piece in parser.parse_args().ids.split(",")]

    model = Transformer()
    model.load_state_dict(load_file(Path(__file__).with_name("model.safetensors")))
    with torch.no_grad():
        logits = model(torch.tensor([ids]))
    print(json.dumps(logits[0, -1].tolist()))


if __name__ == "__main__":
    main()
