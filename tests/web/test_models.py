"""Checkpoints, dropped and downloaded."""

import json
import struct

from browser import ROOT, PageTest, chromium_only, desktop, until
from server import Server

TINY = ROOT / "tests/reference/checkpoints/gpt2"


def padded_weights():
    """The tiny GPT-2 and a tensor that it has no use for. It is then too large to be copied, and is read in blocks."""
    whole = (TINY / "model.safetensors").read_bytes()
    length = struct.unpack("<Q", whole[:8])[0]
    header, data = json.loads(whole[8 : 8 + length]), whole[8 + length :]
    padding = 6 << 20
    for name, tensor in header.items():
        if name != "__metadata__":
            tensor["data_offsets"] = [offset + padding for offset in tensor["data_offsets"]]
    header["unused"] = {"dtype": "F32", "shape": [padding // 4], "data_offsets": [0, padding]}
    # A header of this length makes the file start as UTF-16 text does.
    text = json.dumps(header).encode().ljust(0xFEFF)
    return struct.pack("<Q", len(text)) + text + bytes(padding) + data


class Models(PageTest):
    def check_tiny_gpt2_runs(self, page):
        page.wait_for("Takes ids")
        page.paste(f'model = "{page.setting("model")}"\nids = "5,31,7"\ncell = "logits[0,2,3]"')
        on_linux = json.loads(desktop("eval", "--model", TINY, "--set", "ids=5,31,7", "--json"))["logits"][3]
        until("the run", lambda: page.report["cell"].startswith("logits"))
        self.assertAlmostEqual(page.report["value"], on_linux, places=4)
        until("the last scene", lambda: any("last-scene" in path for path in page.stored()))
        page.send()
        page.reload()
        until("the kept model", lambda: page.report["cell"].startswith("logits"))
        self.assertAlmostEqual(page.report["value"], on_linux, places=4)

    def test_a_dropped_checkpoint_runs_and_is_kept(self):
        page = self.page()
        (page.folder / "model.safetensors").write_bytes(padded_weights())
        page.drop(TINY / "config.json", page.folder / "model.safetensors")
        self.check_tiny_gpt2_runs(page)

    def test_a_download_is_asked_for_cancelled_resumed_and_kept(self):
        host, hub = Server(), Server()
        self.addCleanup(host.stop)
        self.addCleanup(hub.stop)
        files = {"config.json": (TINY / "config.json").read_bytes(), "model.safetensors": padded_weights()}
        hub.host_model("openai-community/gpt2", files)
        hub.stall_after = 3 << 20
        page = self.browser()
        page.open(address=host.host_page(hub))
        page.menu("Open a model")
        self.assertEqual(hub.requests, [])
        page.click("Get… GPT-2")
        page.wait_for("Download GPT-2")
        self.assertFalse(any("resolve" in path for path, _ in hub.requests))
        page.click("Download GPT-2")
        until("the weights", lambda: hub.requests[-1][0].endswith(".safetensors"))
        for _ in range(3):
            page.send()
        page.click("Cancel GPT-2")

        hub.stall_after = 0
        page.reload()
        page.menu("Open a model")
        page.click("Get… GPT-2")
        page.wait_for("Resume GPT-2")
        page.click("Resume GPT-2")
        self.check_tiny_gpt2_runs(page)
        self.assertRegex(hub.requests[-1][1], r"bytes=[1-9]\d+-")
        self.assertFalse(any("part" in path for path in page.stored("large")))

    @chromium_only
    def test_what_will_not_fit_is_refused_beforehand(self):
        page = self.browser()
        small = "Object.defineProperty(navigator, 'deviceMemory', {value: 1})"
        page.cdp("Page.addScriptToEvaluateOnNewDocument", source=small)
        page.open("model=six&width=1536&heads=2&layers=16&ffn_width=6144")
        self.assertRegex(page.report["problem"], r"This run needs about 1\.\d\d GiB of memory, and 0\.\d\d GiB is free")

        large = json.loads((TINY / "config.json").read_text()) | {"n_embd": 1024, "n_layer": 24, "n_head": 16}
        (page.folder / "config.json").write_text(json.dumps(large | {"n_inner": None}))
        page.drop(page.folder / "config.json", TINY / "model.safetensors")
        until("the refusal", lambda: page.report["problem"].startswith("model needs about 1.13 GiB"))
