"""The backward pass, snapshots, and the way to PyTorch and back."""

import json
import zipfile

from browser import ROOT, PageTest, desktop, until


class Backward(PageTest):
    def test_a_gradient_is_the_desktops_and_a_step_lowers_the_loss(self):
        on_linux = json.loads(desktop("eval", "--model", "looped", "--gradient", "embed", "--json"))
        page = self.page("model=looped&page=backward&backward=on&step_rate=0.1&cell=grad.embed[0,1,2]")
        self.assertAlmostEqual(page.report["value"], on_linux["gradients"]["embed"][1][2], places=5)
        page.click("loss: stepped=on")
        page.click("loss: cell=loss[0,0,0]")
        self.assertLess(page.report["value"], on_linux["loss"] - 0.01)

    def test_a_run_is_scrubbed(self):
        page = self.page("page=train&train_task=xor&train_steps=80")
        page.click("Start training")
        page.wait_for("watch run 1")
        page.click("watch run 1")
        page.drag("snapshots: snapshot=21", -270)
        until("the first snapshot", lambda: page.setting("snapshot") == "1")

    def test_the_export_downloads_the_desktops_code(self):
        page = self.page("model=six&page=pytorch")
        page.menu("Export to PyTorch")
        desktop("export", "--model", "six", "--pytorch", page.folder / "desktop")
        with zipfile.ZipFile(page.download("pytorch.zip")) as archive:
            self.assertEqual(
                archive.read("model.safetensors"), (page.folder / "desktop/model.safetensors").read_bytes()
            )
            self.assertIn(b"class Transformer(nn.Module)", archive.read("model.py"))

    def test_dropped_tensors_are_checked(self):
        page = self.page("model=serial&ids=0,1,3,5,2")
        page.drop(ROOT / "tests/reference/mistakes/scale-by-width-serial-32.npz")
        page.wait_for("check: mistake=scale-by-width")
