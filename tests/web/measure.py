"""Prints the tables of the page's speed for the manual. It is no test. Run .ci/web, then this with /usr/bin/python3.

measure.py engine NODE [GPT2_FOLDER]   the engine as WebAssembly and natively, in turn
measure.py page [GPT2_FOLDER]          the page's size and start, and its longest tasks, in Chromium
"""

import array
import gzip
import json
import math
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import PAGE, ROOT, Browser, desktop, until
from selenium.webdriver import Keys

# Each tab comes before its other pages. Start would open another model.
PAGES = [
    "lessons",
    "explore",
    "panels",
    "why",
    "compare",
    "intervene",
    "train",
    "experiments",
    "hardware",
    "cost",
    "class",
]
STOPWATCH = """
window.tasks = [];
const task = (action) => function (...given) {
  const start = performance.now();
  try { return action.apply(this, given); } finally { tasks.push(performance.now() - start); }
};
const ask = requestAnimationFrame;
requestAnimationFrame = (action) => ask(task(action));
for (const [type, name] of [[MessagePort, 'onmessage'], [IDBRequest, 'onsuccess']]) {
  const {set} = Object.getOwnPropertyDescriptor(type.prototype, name);
  Object.defineProperty(type.prototype, name, {set(action) { set.call(this, task(action)); }});
}
new MutationObserver((_, watcher) => {
  if (!document.getElementById('cover')?.hidden) return;
  watcher.disconnect();
  ask(() => (window.firstFrame = performance.now()));
}).observe(document, {subtree: true, attributeFilter: ['hidden']});
"""


def write_llama(folder, width, layers):
    shapes = {"model.embed_tokens": [64, width], "lm_head": [64, width], "model.norm": [width]}
    for layer in range(layers):
        own = {f"self_attn.{role}_proj": [width, width] for role in "qkvo"}
        own |= {"mlp.gate_proj": [4 * width, width], "mlp.up_proj": [4 * width, width]}
        own |= {"mlp.down_proj": [width, 4 * width], "input_layernorm": [width], "post_attention_layernorm": [width]}
        shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in own.items()}
    header, size = {}, 0
    for name, shape in shapes.items():
        header[f"{name}.weight"] = {"dtype": "F32", "shape": shape, "data_offsets": [size, size + 4 * math.prod(shape)]}
        size += 4 * math.prod(shape)
    draw, text = random.Random(1), json.dumps(header).encode()
    numbers = array.array("f", (draw.gauss(0, 0.1) for _ in range(size // 4)))
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + numbers.tobytes())
    sizes = {"hidden_size": width, "intermediate_size": 4 * width, "num_hidden_layers": layers}
    (folder / "config.json").write_text(
        json.dumps({"model_type": "llama", "vocab_size": 64, "num_attention_heads": 4, **sizes})
    )


def measure_engine(node, gpt2=None):
    native = Path(os.environ.get("BLOCKSCOPE_BUILD", ROOT / "build"))
    subprocess.run(["ninja", "-C", native, "bench_engine_speed_avx2"], check=True, stdout=sys.stderr)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    programs = [[node, ROOT / "build-web/bench_engine_speed.js"], [native / "bench_engine_speed_avx2"]]

    def row(title, *words):
        rounds = [[float(subprocess.check_output([*each, *map(str, words)])) for each in programs] for _ in range(5)]
        page, avx2 = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"| {title} | {page:.3g} | {avx2:.3g} | {page / avx2:.1f} |", flush=True)

    print("| Work | WebAssembly, ms | AVX2, ms | Times as long |\n| --- | --- | --- | --- |")
    for width, layers, tokens, repeats in [(32, 2, 8, 10000), (128, 4, 64, 300)]:
        with tempfile.TemporaryDirectory() as folder:
            write_llama(Path(folder), width, layers)
            row(f"traced pass: width {width}, {layers} layers, {tokens} tokens", "pass", folder, tokens, repeats)
    row("training step: cup shuffle, 4 loops, batch 64", "train", "-", 0, 300)
    if gpt2:
        row("GPT-2, one decoded token after 16", "decode", gpt2, 16, 15)
        row("GPT-2, prefill of 64 tokens", "pass", gpt2, 64, 5)


def visit_pages(page):
    for name in PAGES:
        page.click(f"page {name}")
        page.type(Keys.LEFT)
        await_calm(page)


def await_calm(page):
    def is_calm():
        before = page.run("return tasks.length")
        time.sleep(0.15)
        return page.run("return tasks.length") == before

    until("the work to end", is_calm, 300)


def read_course(page):
    for lesson in json.loads(desktop("lessons", "list", "--json"))["lessons"]:
        page.run(f"location.hash = 'lesson={lesson['id']}'")
        await_calm(page)
        while button := next((name for name in ("lesson Next", "lesson Skip") if page.shows(name)), None):
            page.click(button)
            await_calm(page)


def train(page):
    page.run("location.hash = 'page=train&train_task=cups&train_steps=1500'")
    page.wait_for("Start training")
    page.click("Start training")
    await_calm(page)


def save_files(page):
    page.menu("Worksheet")
    for name in page.report["controls"]:
        if name.startswith("worksheet lesson"):
            page.click(name)
    page.click("Save key")
    page.download("*.html")
    page.page_button("Close")
    page.menu("Export…")
    page.click("PNG")
    page.download("*.png")
    page.page_button("Close")


def run_gpt2(page, folder):
    page.run("location.hash = 'model=six'")
    page.menu("Open a model")
    page.click("Choose a folder")
    page.pick(folder)
    until("GPT-2", lambda: page.setting("model").startswith("/files/"), 300)
    page.paste(f'model = "{page.setting("model")}"\nprompt = "{" the cat" * 32}"')
    await_calm(page)


def measure_page(gpt2=None):
    print(f"{PAGE.stat().st_size / 1e6:.1f} MB, or {len(gzip.compress(PAGE.read_bytes())) / 1e6:.1f} MB gzipped")
    starts = []
    for attempt in range(5):
        page = Browser()
        page.cdp("Page.addScriptToEvaluateOnNewDocument", source=STOPWATCH)
        page.open()
        starts.append(page.run("return firstFrame") / 1000)
        if attempt < 4:
            page.quit()
    print(f"First frame, in a new profile: {min(starts):.2f} to {max(starts):.2f} s")
    works = [
        ("every page", visit_pages),
        ("training the cup shuffle", train),
        ("every step of the course", read_course),
    ]
    works.insert(0, ("saving the whole course's key, and a PNG file", save_files))
    if gpt2:
        works += [
            ("opening GPT-2, and 64 tokens", lambda page: run_gpt2(page, gpt2)),
            ("every page with those", visit_pages),
        ]
    print("| During | Seconds | Tasks | Over 50 ms | Longest, ms |\n| --- | --- | --- | --- | --- |")
    try:
        for title, work in works:
            page.run("tasks.length = 0")
            start = time.monotonic()
            work(page)
            tasks = page.run("return tasks")
            slow = sum(task > 50 for task in tasks)
            print(
                f"| {title} | {time.monotonic() - start:.0f} | {len(tasks)} | {slow} | {max(tasks):.0f} |", flush=True
            )
    finally:
        page.quit()


if __name__ == "__main__":
    {"engine": measure_engine, "page": measure_page}[sys.argv[1]](*sys.argv[2:])
