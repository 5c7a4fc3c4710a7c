"""The backward pass, snapshots, and the way out to PyTorch."""

import json

from browser import PageTest, desktop, until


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
        page.drag("snapshots: snapshot=21", -400)
        until("the first snapshot", lambda: page.setting("snapshot") == "1")

    def test_the_export_downloads_the_desktops_code(self):
        page = self.page("model=six&page=pytorch")
        page.menu("Export to PyTorch")
        self.assertIn("class Transformer(nn.Module)", page.download("*model.py").read_text())
