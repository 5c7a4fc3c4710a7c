"""Trains the tiny tokenizers in tokenizers/, one in each style, and records how the tokenizers library cuts text.

pip install -r tests/reference/requirements.txt
python tests/reference/make_tokenizers.py
"""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

ROOT = Path(__file__).parent / "tokenizers"
END = "<|endoftext|>"
QWEN2_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
DEEPSEEK_WORDS = [
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
]
BYTE_STYLES = ("gpt2", "gpt_neox", "smollm2", "qwen2", "llama3", "falcon", "leading-space", "olmo2", "deepseek_v3")
CHARACTER_STYLES = ("llama2", "mistral", "gemma", "missing-bytes")
MARK = "\u2581"
SENTENCES = [
    "",
    "The cat sat on the mat, and the other cat didn't. IT'S what they'll do!",
    "Un café à Zürich, señor; naïve Ångström",
    "cafe\u0301 A\u030a \u212b q\u0307\u0323 \u1112\u1161\u11ab \u0958",
    "🙂 👍🏽👩\u200d👩\u200d👧 🇫🇷 ❤\ufe0f",
    "日本語の文章。中文 한국어 Привет مرحبا",
    "In 2024, 1234567 + 3.14159 = x² ½ ٣٤",
    "a  b   c    d" + " " * 30 + "e  ",
    "def f(x):\n\tif x:\r\n        return [x]...\n\n\n",
    "no\u00a0break\u3000wide\u2028line\x85next  \u180e",
    f"one{END}two {END} three{END}{END}<|endoftext",
    "fill  <mask>  in <mask>",
    "aaaaaaa ======= zebra",
]
MARKED_SENTENCES = [
    " ",
    "  the cat",
    "<s>the</s> the <s> cat</s></s>",
    " <bos>the<eos> cat <unk>\n\n",
    f"{MARK}the{MARK}{MARK} cat{MARK}",
    "<0x41> \x00\x7f \ufffd",
    "🙂🙂語🙂é🙂a",
]


def prompts(mixtures: int) -> list[str]:
    """The sentences, then seeded mixtures of scraps of them."""
    chance = random.Random(1)

    def scrap() -> str:
        sentence = chance.choice(SENTENCES[1:])
        start = chance.randrange(len(sentence))
        return sentence[start : start + chance.randint(1, 14)]

    return SENTENCES + ["".join(scrap() for _ in range(4)) for _ in range(mixtures)]


def word_steps(style: str) -> list[Any]:
    with_words = pre_tokenizers.ByteLevel(add_prefix_space=style == "leading-space")
    bytes_only = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    llama3_words = QWEN2_WORDS.replace(r"|\p{N}|", r"|\p{N}{1,3}|")
    return {
        "smollm2": [pre_tokenizers.Digits(individual_digits=True), with_words],
        "qwen2": [pre_tokenizers.Split(Regex(QWEN2_WORDS), "isolated"), bytes_only],
        "llama3": [pre_tokenizers.Split(Regex(llama3_words), "isolated"), bytes_only],
        "olmo2": [pre_tokenizers.Split(Regex(llama3_words), "removed", invert=True), bytes_only],
        "deepseek_v3": [*(pre_tokenizers.Split(Regex(words), "isolated") for words in DEEPSEEK_WORDS), bytes_only],
        "falcon": [
            pre_tokenizers.Punctuation("contiguous"),
            with_words,
            pre_tokenizers.Digits(),
            pre_tokenizers.Split(Regex("[0-9][0-9][0-9]"), "isolated"),
        ],
    }.get(style, [with_words])


def trained_on_bytes(style: str) -> dict[str, Any]:
    # Merges learnt across word ends make any slip in cutting words show in the ids.
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=480, initial_alphabet=alphabet, special_tokens=[END], show_progress=False)
    tokenizer.train_from_iterator(prompts(300), trainer)

    steps = word_steps(style)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps) if len(steps) > 1 else steps[0]
    tokenizer.decoder = decoders.ByteLevel()
    if style in ("gpt_neox", "qwen2"):
        tokenizer.normalizer = normalizers.NFC()
    if style == "gpt_neox":
        tokenizer.add_tokens([AddedToken(" " * count, normalized=True) for count in range(2, 9)])
    if style == "leading-space":
        tokenizer.add_special_tokens([AddedToken("<mask>", lstrip=True, rstrip=True)])
    if style == "llama3":
        opening = processors.TemplateProcessing(single=f"{END} $A", special_tokens=[(END, 0)])
        tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), opening])

    saved: dict[str, Any] = json.loads(tokenizer.to_str())
    if style == "gpt2":
        saved["model"]["merges"] = [" ".join(pair) for pair in saved["model"]["merges"]]
    if style == "llama3":
        saved["model"]["ignore_merges"] = True
        saved["model"]["vocab"].setdefault("Ġzebra", len(saved["model"]["vocab"]))
    return saved


def character_model(style: str, specials: list[str]) -> models.BPE:
    """Only common characters have tokens. Merges run across spaces, so any cut into words shows in the ids."""
    texts = [text.replace(" ", MARK) for text in prompts(300)]
    counts = Counter("".join(texts))
    common = {letter for letter, count in counts.items() if count > 30 and "!" <= letter <= "\uffff"} | {"\r"}
    learner = Tokenizer(models.BPE())
    runs = [run for text in texts for run in "".join(c if c in common else " " for c in text).split(" ")]
    learner.train_from_iterator(runs + [":\r"] * 20, trainers.BpeTrainer(vocab_size=220, show_progress=False))
    learnt = json.loads(learner.to_str())["model"]
    byte_tokens = [f"<0x{byte:02X}>" for byte in range(0xE8 if style == "missing-bytes" else 0x100)]
    vocab = {token: number for number, token in enumerate([*specials, *byte_tokens, *learnt["vocab"]])}
    merges = [tuple(pair) for pair in learnt["merges"]]
    return models.BPE(vocab, merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True)


def trained_on_characters(style: str) -> dict[str, Any]:
    """The layouts of files that were converted from SentencePiece."""
    specials = ["<pad>", "<eos>", "<bos>", "<unk>"] if style == "gemma" else ["<unk>", "<s>", "</s>"]
    tokenizer = Tokenizer(character_model(style, specials))
    decoding = [decoders.Replace(MARK, " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", left=1)]
    if style == "llama2":
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend(MARK), normalizers.Replace(" ", MARK)])
    elif style == "gemma":
        tokenizer.normalizer = normalizers.Replace(" ", MARK)
        tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_previous")
        decoding.pop()
    elif style == "mistral":
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="always", split=True)
    tokenizer.decoder = decoders.Sequence(decoding)
    tokenizer.add_special_tokens(specials)
    if style == "gemma":
        tokenizer.add_tokens([AddedToken(text, normalized=False) for text in ("\n", "\n\n", MARK * 2, MARK * 3)])
    first = "<bos>" if style == "gemma" else "<s>"
    opening = [(first, specials.index(first))]
    tokenizer.post_processor = processors.TemplateProcessing(single=f"{first} $A", special_tokens=opening)
    saved: dict[str, Any] = json.loads(tokenizer.to_str())
    if style == "llama2":
        saved["model"]["merges"] = [" ".join(pair) for pair in saved["model"]["merges"]]
    return saved


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    for style in BYTE_STYLES + CHARACTER_STYLES:
        folder = ROOT / style
        folder.mkdir(parents=True, exist_ok=True)
        train = trained_on_bytes if style in BYTE_STYLES else trained_on_characters
        write_json(folder / "tokenizer.json", train(style))
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        if style in ("gpt2", "qwen2"):
            tokenizer.model.save(str(folder))
        cases = []
        for text in prompts(30) + (MARKED_SENTENCES if style in CHARACTER_STYLES else []):
            ids = tokenizer.encode(text).ids
            cases.append({"text": text, "ids": ids, "decoded": tokenizer.decode(ids, skip_special_tokens=False)})
        write_json(folder / "expected.json", cases)


if __name__ == "__main__":
    main()
