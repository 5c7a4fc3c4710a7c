"""Records how AutoTokenizer cuts text when other files stand beside a tokenizer, in tokenizer_variants.json.

    pip install -r tests/reference/requirements.txt
    python tests/reference/make_tokenizer_variants.py

Each variant takes the tokens and merges of a folder in tokenizers/, so run make_tokenizers.py first.
"""

import json
import shutil
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import transformers
from make_tokenizers import END, MARK, ROOT
from transformers import AutoTokenizer

Json = dict[str, Any]

TEXTS = [
    f"The cat <a> sat<b>  on <c>   it{END} <|padding|>  zebra",
    "In 2024,  1234567 cafe\u0301 caf\u00e9  \nthe 日本語の文章。中文  \n",
    " a<s>the </s> cat<mask><eos>a <SEP> 12",
]


@dataclass
class Variant:
    name: str
    style: str
    family: str
    # JSON files by name. The keys under "tokenizer.json" are set in the style's own; None leaves that file out.
    files: dict[str, Json | None] = field(default_factory=dict)


def token(content: str, **flags: bool) -> Json:
    return {"content": content, **flags}


def stored_token(number: int, content: str, **flags: bool) -> Json:
    """tokenizer.json must give every flag."""
    unset = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    return {"id": number, "content": content} | unset | flags


def config(**keys: object) -> dict[str, Json | None]:
    return {"tokenizer_config.json": keys}


def special_map(**keys: object) -> dict[str, Json | None]:
    return {"special_tokens_map.json": keys}


def stored(*tokens: Json) -> dict[str, Json | None]:
    return {"tokenizer.json": {"added_tokens": list(tokens)}}


def split_by(expression: str) -> Variant:
    split = {"type": "Split", "pattern": {"Regex": expression}, "behavior": "Isolated", "invert": False}
    spell = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False}
    steps = {"type": "Sequence", "pretokenizers": [split, spell]}
    return Variant(f"the pattern {expression}", "gpt2", "llama", {"tokenizer.json": {"pre_tokenizer": steps}})


def metaspace(**keys: object) -> Variant:
    step = {"type": "Metaspace", "replacement": MARK, **keys}
    return Variant(f"Metaspace with {keys}", "mistral", "mistral", {"tokenizer.json": {"pre_tokenizer": step}})


PAIR: dict[str, Json | None] = {"tokenizer.json": None}
DECODER = {"480": token("<a>", lstrip=True), "481": token("<b>", rstrip=True, special=True)}

VARIANTS = [
    # Which class is built.
    *(Variant("the family's class", "llama3", family) for family in ("gpt2", "gptj", "codegen", "phi", "gpt_neox")),
    *(Variant("the family's class", "llama3", family) for family in ("qwen2", "mistral", "falcon", "llama")),
    *(
        Variant(name, "llama3", family, config(tokenizer_class=name))
        for family in ("gpt2", "llama", "qwen2", "mistral")
        for name in ("GPT2TokenizerFast", "GPTNeoXTokenizer", "PreTrainedTokenizerFast", "LlamaTokenizerFast")
    ),
    Variant("a named class", "smollm2", "llama", config(tokenizer_class="GPT2Tokenizer")),
    Variant("a named class", "smollm2", "phi", config(tokenizer_class="CodeGenTokenizer")),
    Variant("a named class", "smollm2", "falcon", config(tokenizer_class="BloomTokenizerFast")),
    Variant("a class in config.json", "smollm2", "llama", {"config.json": {"tokenizer_class": "Qwen2Tokenizer"}}),
    *(
        Variant(name or "the family's class", "llama3", family, config(tokenizer_class=name) if name else {})
        for family in ("qwen3", "qwen3_moe", "olmo2", "stablelm", "mixtral", "phi3", "cohere", "cohere2", "deepseek_v3")
        for name in (None, "GPT2Tokenizer")
    ),
    Variant("a named class", "deepseek_v3", "deepseek_v3", config(tokenizer_class="LlamaTokenizerFast", legacy=True)),
    Variant("a named class", "llama3", "llama", config(tokenizer_class="CohereTokenizerFast")),
    Variant("a named class", "llama3", "cohere2", config(tokenizer_class="PreTrainedTokenizerFast")),
    # Tokenizers of characters.
    *(Variant("the family's class", "llama2", family) for family in ("llama", "gemma2", "gemma3_text")),
    *(
        Variant("Llama's class", "llama2", family, config(tokenizer_class="LlamaTokenizer"))
        for family in ("llama", "mistral", "mixtral", "phi3")
    ),
    *(
        Variant(f"Llama's class with {keys}", "llama2", "llama", config(tokenizer_class="LlamaTokenizerFast", **keys))
        for keys in ({"legacy": True}, {"legacy": None}, {"add_prefix_space": False}, {"add_prefix_space": None})
    ),
    Variant("Gemma's class", "gemma", "gemma3_text", config(tokenizer_class="GemmaTokenizer")),
    Variant("Gemma's class", "missing-bytes", "llama", config(tokenizer_class="GemmaTokenizerFast", unk_token="</s>")),
    *(
        Variant("added_tokens_decoder", style, family, config(added_tokens_decoder=DECODER))
        for style, family in (("llama2", "phi3"), ("mistral", "mistral"), ("gemma", "gemma2"))
    ),
    *(
        Variant(
            "a normalised token",
            "llama2",
            family,
            config(tokenizer_class="LlamaTokenizer", added_tokens_decoder={"2": token("</s>", normalized=True)}),
        )
        for family in ("llama", "mistral")
    ),
    Variant(
        "no template", "llama2", "llama", config(add_bos_token=True) | {"tokenizer.json": {"post_processor": None}}
    ),
    *(
        metaspace(prepend_scheme=scheme, split=split)
        for scheme in ("first", "always", "never")
        for split in (False, True)
    ),
    metaspace(add_prefix_space=True),
    # The leading space.
    *(
        Variant("add_prefix_space", "gpt2", family, config(add_prefix_space=True))
        for family in ("gpt2", "gpt_neox", "qwen2", "llama", "cohere")
    ),
    *(
        Variant("no add_prefix_space", "leading-space", family, config(add_prefix_space=False))
        for family in ("gpt2", "llama")
    ),
    # Added tokens.
    *(
        Variant("added_tokens_decoder", "gpt_neox", family, config(added_tokens_decoder=DECODER))
        for family in ("gpt_neox", "llama")
    ),
    Variant("new flags", "gpt2", "llama", config(added_tokens_decoder={"0": token(END, rstrip=True)})),
    Variant("ids with gaps", "gpt2", "gpt2", config(added_tokens_decoder={"590": token("<a>"), "99": token("<b>")})),
    Variant("ids with gaps", "gpt2", "llama", stored(stored_token(590, "<a>"), stored_token(500, "<b>"))),
    Variant("added_tokens.json", "gpt2", "gpt2", {"added_tokens.json": {"<b>": 480, "<a>": 481}}),
    Variant("a token to compose", "qwen2", "qwen2", stored(stored_token(480, "cafe\u0301", normalized=True))),
    Variant(
        "blanks taken twice", "gpt2", "llama", stored(stored_token(480, "<c>", rstrip=True), stored_token(481, "  "))
    ),
    # Special tokens.
    Variant("special tokens", "gpt2", "gpt2", config(pad_token="<a>", bos_token="<b>", image_token="<c>")),
    Variant("a special token in the vocabulary", "gpt2", "llama", config(sep_token="at")),
    Variant("null for a default", "gpt_neox", "gpt_neox", config(pad_token=None)),
    Variant("flags", "gpt2", "gpt2", config(mask_token=token("<a>", lstrip=True) | {"__type": "AddedToken"})),
    Variant("flags that Qwen2 drops", "qwen2", "qwen2", config(added_tokens_decoder=DECODER, pad_token="<a>")),
    *(
        Variant(f"flags under Cohere's {key}", "gpt2", "cohere", config(added_tokens_decoder=DECODER, **{key: value}))
        for key, value in (("pad_token", "<a>"), ("extra_special_tokens", ["<a>"]))
    ),
    Variant("a default's flags", "gpt2", "cohere", config(added_tokens_decoder={"480": token("<SEP>", lstrip=True)})),
    Variant("a list", "gpt2", "gpt2", config(additional_special_tokens=["<c>", "<a>"])),
    Variant("two lists", "gpt2", "gpt2", config(additional_special_tokens=["<c>"], extra_special_tokens=["<a>"])),
    Variant(
        "own names", "gpt2", "gpt2", config(additional_special_tokens=["<c>"], extra_special_tokens={"x_token": "<a>"})
    ),
    Variant(
        "the map", "gpt2", "gpt2", special_map(pad_token=token("<a>", rstrip=True), additional_special_tokens=["<b>"])
    ),
    Variant("the map overrides", "gpt2", "gpt2", config(pad_token="<a>") | special_map(pad_token="<b>")),
    Variant("the map is unread", "gpt2", "gpt2", config(added_tokens_decoder={}) | special_map(pad_token="<b>")),
    Variant(
        "the map's list is unread",
        "gpt2",
        "gpt2",
        config(additional_special_tokens=["<a>"]) | special_map(additional_special_tokens=["<b>"]),
    ),
    # Tokens round the prompt.
    Variant("beside tokenizer.json", "gpt2", "gpt2", config(add_bos_token=True, add_eos_token=True)),
    Variant("beside a template", "llama3", "llama", config(add_bos_token=False)),
    Variant(
        "beside vocab.json", "gpt2", "gpt2", PAIR | config(add_bos_token=True, add_eos_token=True, eos_token="<a>")
    ),
    Variant("without a token", "qwen2", "qwen2", PAIR | config(add_bos_token=True, add_prefix_space=True)),
    # Where Oniguruma differs from other engines.
    *map(split_by, (r"\p{N}{1,3}+", r"\s+$", r"[\p{L}&&[^a-h]]+", r"\p{Han}+", r"\h+", r"(?m:t.)", r"(?=a)", r"a*")),
]


def write_folder(variant: Variant, folder: Path) -> None:
    shutil.copytree(ROOT / variant.style, folder, dirs_exist_ok=True)
    (folder / "config.json").write_text(json.dumps({"model_type": variant.family}))
    for name, keys in variant.files.items():
        path = folder / name
        if keys is None:
            path.unlink()
        else:
            path.write_text(json.dumps((json.loads(path.read_text("utf-8")) if path.exists() else {}) | keys))


def outcome(variant: Variant) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        write_folder(variant, Path(folder))
        tokenizer = AutoTokenizer.from_pretrained(folder)
        ids = [tokenizer.encode(text) for text in TEXTS]
        return {"ids": ids, "decoded": tokenizer.decode(ids[-1])}


def main() -> None:
    transformers.logging.set_verbosity_error()
    lines = [json.dumps(asdict(variant) | outcome(variant), separators=(",", ":")) for variant in VARIANTS]
    variants = ",\n".join(lines)
    (ROOT.parent / "tokenizer_variants.json").write_text(
        f'{{"texts":{json.dumps(TEXTS)},"variants":[\n{variants}\n]}}\n'
    )


if __name__ == "__main__":
    main()
