"""Fills in the exported starters for check_pytorch_export.py, going only by what each starter says."""

import re
import textwrap

ATTEND = """
if "rotate" in globals():
    q, k = rotate(q), rotate(k)
scores = q @ k.transpose(-2, -1) * globals().get("SCORE_SCALE", HEAD_WIDTH**-0.5)
if "SCORE_CAP" in globals():
    scores = SCORE_CAP * torch.tanh(scores / SCORE_CAP)
distance = torch.arange(x.size(1))[:, None] - torch.arange(x.size(1))
scores = scores.masked_fill((distance < 0) | (distance >= globals().get("WINDOW", x.size(1))), -torch.inf)
keep("scores", scores)
keep("pattern", scores.softmax(-1))
mix = scores.softmax(-1) @ v
"""

SOLUTIONS = {
    "head": ["q, k, v = self.q(x), self.k(x), self.v(x)" + ATTEND + "return mix"],
    "wrapper": [
        """
gathered = torch.cat([head(x) for head in self.heads], -1)
keep("gathered", gathered)
return self.o(gathered)
"""
    ],
    "split": [
        """
q, k, v = (matrix(x).unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for matrix in (self.q, self.k, self.v))
shared = [h // globals().get("GROUP", 1) for h in range(HEADS)]
k, v = k[:, shared], v[:, shared]
"""
        + ATTEND
        + """
keep("mix", mix)
keep("gathered", mix.transpose(1, 2).flatten(2))
return self.o(mix.transpose(1, 2).flatten(2))
"""
    ],
    "parallel": [
        """
out = x
for name in ("attn", "ffn"):
    norm = getattr(self, name + "_norm", getattr(self, "norm", nn.Identity()))
    added = getattr(self, name + "_out_norm", nn.Identity())(getattr(self, name)(norm(x)))
    keep(name + ".out", added)
    out = out + added
return out
"""
    ],
    "cache": [
        """
self.k = k if self.k is None else torch.cat([self.k, k], -2)
self.v = v if self.v is None else torch.cat([self.v, v], -2)
return self.k, self.v
""",
        """
entered = x
for loop in range(LOOPS):
    if loop > 0 and "between passes" in self.looped_stack.__doc__:
        x = self.final_norm(x)
    if hasattr(self, "adapter"):
        x = self.adapter(torch.cat([x, entered], -1))
    for layer in globals().get("ORDER", range(len(self.layers))):
        x = self.layers[layer](x, start, self.caches[loop, layer])
return x
""",
    ],
}


def solved(task: str, starter: str) -> str:
    bodies = iter(SOLUTIONS[task])
    return re.sub(r" +raise NotImplementedError.*", lambda _: textwrap.indent(next(bodies), " " * 8), starter)
