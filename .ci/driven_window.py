"""The built program on a display of its own, worked by a pointer and filmed."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "blockscope"
SIZE = "1280x720"
FFMPEG = ["ffmpeg", "-nostdin", "-loglevel", "error", "-y"]
# One palette for the whole film and no dithering keep flat colours flat, and the file small.
TO_GIF = "split[a][b];[a]palettegen=stats_mode=full[colours];[b][colours]paletteuse=dither=none:diff_mode=rectangle"


class Window(ExitStack):
    """Has an empty home folder, so that nothing of the user's is shown or changed."""

    def __init__(self) -> None:
        super().__init__()
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.report = self.home / ".report.json"
        self.pointer = (640, 60)
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LC_ALL": "C.UTF-8"}
        server = self._start("Xvfb", "-displayfd", "1", "-screen", "0", SIZE + "x24", "-nolisten", "tcp", "-noreset")
        assert server.stdout is not None
        self.variables["DISPLAY"] = ":" + server.stdout.readline().strip()

    def open(self, *arguments: str, **settings: str) -> None:
        options = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        self._start(PROGRAM, "--size", SIZE, "--report", self.report, *arguments, *options)
        self.place_of("")

    def place_of(self, control: str) -> tuple[int, int]:
        """Waits for the first control whose name starts so."""
        controls: dict[str, list[int]] = {}
        for _ in range(600):
            if self.report.exists():
                controls = json.loads(self.report.read_text())["controls"]
            if names := [name for name in controls if name.startswith(control)]:
                x, y = controls[min(names)]
                return x, y
            time.sleep(0.1)
        raise LookupError(f"There is no control {control!r}, only {', '.join(controls)}.")

    def glide(self, end: tuple[int, int]) -> None:
        strides = 0 if end == self.pointer else 12
        for stride in range(1, strides + 1):
            share = 1 - (1 - stride / strides) ** 2
            way = [str(round(a + (b - a) * share)) for a, b in zip(self.pointer, end, strict=True)]
            self.xdotool("mousemove", *way, "sleep", "0.02")
        self.pointer = end

    def click(self, control: str, then_wait: float = 1.4) -> None:
        self.glide(self.place_of(control))
        self.xdotool("click", "1", "sleep", str(then_wait))

    def fill_in(self, control: str, text: str) -> None:
        self.click(control)
        self.xdotool("key", "ctrl+a", "type", text)
        self.xdotool("key", "Return", "sleep", "1")

    def give_path(self, button: str, name: str) -> None:
        self.click(button)
        self.click("dialog home")
        self.fill_in("dialog name", name)

    def xdotool(self, *words: str) -> None:
        subprocess.run(["xdotool", *words], check=True, env=self.variables)

    def photograph(self, png: Path) -> None:
        self.glide((1279, 719))
        time.sleep(2)
        subprocess.run([*FFMPEG, "-draw_mouse", "0", *self._screen(), "-frames:v", "1", png], check=True)

    @contextmanager
    def filmed(self, gif: Path) -> Iterator[None]:
        film = self.home / "film.nut"
        camera = self._start(*FFMPEG, "-framerate", "12.5", *self._screen(), "-codec:v", "rawvideo", film)
        yield
        camera.terminate()
        camera.wait()
        subprocess.run([*FFMPEG, "-i", film, "-filter_complex", TO_GIF, gif], check=True)

    def _screen(self) -> list[str]:
        return ["-f", "x11grab", "-video_size", SIZE, "-i", self.variables["DISPLAY"]]

    def _start(self, *words: str | Path) -> subprocess.Popen[str]:
        process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=self.variables, cwd=self.home)
        self.enter_context(process)
        self.callback(process.terminate)
        return process
