"""Drives the built page in a real browser, as tests/support/driver.h does the window."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "build-web/blockscope.html"
IN_FIREFOX = os.environ.get("BLOCKSCOPE_BROWSER") == "firefox"
chromium_only = unittest.skipIf(IN_FIREFOX, "needs Chromium's own protocol or options")


def desktop(*words):
    """What the Linux program prints, on a computer with no downloaded models."""
    with tempfile.TemporaryDirectory() as empty:
        command = [ROOT / "build/blockscope", *words]
        environment = os.environ | {"HF_HUB_CACHE": empty}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def start_chromium(folder, arguments):
    options = webdriver.ChromeOptions()
    usual = "--headless=new --no-sandbox --disable-background-networking --disable-dev-shm-usage"
    for argument in [*usual.split(), "--use-angle=swiftshader", "--enable-unsafe-swiftshader", *arguments]:
        options.add_argument(argument)
    options.add_argument(f"--user-data-dir={folder / 'profile'}")
    downloads = {"download.default_directory": str(folder / "downloads")}
    several = {"profile.default_content_setting_values.automatic_downloads": 1}
    options.add_experimental_option("prefs", downloads | several)
    return webdriver.Chrome(service=webdriver.chrome.service.Service(shutil.which("chromedriver")), options=options)


def start_firefox(folder):
    options = webdriver.FirefoxOptions()
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(folder / "downloads"))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("webgl.force-enabled", True)
    service = webdriver.firefox.service.Service(shutil.which("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


def until(what, look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.02)
    return found


class Browser:
    """One profile, with nothing stored. Controls are named as in the report, or by the start of such a name."""

    def __init__(self, *arguments, size=(1366, 768)):
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name)
        self.driver = start_firefox(self.folder) if IN_FIREFOX else start_chromium(self.folder, arguments)
        self.resize(*size)

    def quit(self):
        self.driver.quit()
        self.scratch.cleanup()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def cdp(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def resize(self, width, height):
        self.driver.set_window_size(width, height)
        time.sleep(0.2)
        across, down = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + across, height + down)

    def open(self, fragment="", address=None):
        self.driver.get("about:blank")
        self.driver.get((address or PAGE.as_uri()) + (f"#{fragment}" if fragment else ""))
        self.await_start()

    def reload(self):
        self.driver.refresh()
        self.await_start()

    def await_start(self):
        until("the first rest", lambda: self.report)
        self.record_pickers()

    def record_pickers(self):
        """WebDriver cannot work the system's dialog, only the element that opens it."""
        self.run("const picker = document.getElementById('picker'); picker.click = () => (picker.asked = true)")

    @property
    def report(self):
        text, failure = self.run("""return [window.blockscope && blockscope.report,
                                            document.querySelector('#cover[role=alert] p')?.textContent]""")
        if failure:
            raise RuntimeError(failure)
        return json.loads(text or "{}")

    def setting(self, key):
        return self.report["scene"].get(key, "")

    def find(self, control):
        controls = self.report["controls"]
        return next((controls[name] for name in sorted(controls) if name.startswith(control)), None)

    def shows(self, control):
        return self.find(control) is not None

    def wait_for(self, control):
        return until(control, lambda: self.find(control))

    def place_of(self, control):
        """In CSS pixels."""
        if not (place := self.find(control)):
            raise LookupError(f"No control is named {control}. There are: {list(self.report['controls'])[:80]}")
        density = self.run("return devicePixelRatio")
        return round(place[0] / density), round(place[1] / density)

    def send(self, actions=None):
        """Ends with the Pause key, whose count in the report tells that the page has seen all before it."""
        marks = self.report["marks"]
        if actions:
            actions.perform()
        self.run("document.getElementById('keys').dispatchEvent(new KeyboardEvent('keydown', {key: 'Pause'}))")
        until("the page to take its input", lambda: self.report["marks"] != marks)

    def actions(self):
        return ActionChains(self.driver, duration=0)

    def pointing_at(self, x, y):
        actions = self.actions()
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        actions.w3c_actions.key_action.pause()
        return actions

    def click(self, control):
        self.send(self.pointing_at(*self.place_of(control)).click())

    def drag(self, control, right):
        self.send(self.pointing_at(*self.place_of(control)).click_and_hold())
        self.send(self.actions().move_by_offset(right, 0))
        self.send(self.actions().release())

    def type(self, text):
        self.send(self.actions().send_keys(text))

    def chord(self, letter):
        self.send(self.actions().key_down(Keys.CONTROL).send_keys(letter).key_up(Keys.CONTROL))

    def fill_in(self, control, text):
        self.click(control)
        self.chord("a")
        self.type(text + Keys.ENTER)

    def menu(self, item):
        self.click("File")
        self.click(f"File: {item}")

    def pick(self, *paths):
        until("the picker", lambda: self.run("return document.getElementById('picker').asked"))
        self.run("document.getElementById('picker').asked = false")
        self.driver.find_element(By.ID, "picker").send_keys("\n".join(map(str, paths)))

    def drop(self, *paths):
        self.run(
            """const dataTransfer = new DataTransfer();
               for (const [name, text] of arguments[0])
                 dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
               document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))""",
            [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths],
        )

    def download(self, pattern):
        found = lambda: [path for path in (self.folder / "downloads").glob(pattern) if path.stat().st_size]  # noqa: E731
        return until(pattern, found)[0]

    def clipboard(self):
        """By pasting into a box of the test's own."""
        box = self.run("return document.getElementById('bar').appendChild(document.createElement('textarea'))")
        box.send_keys(Keys.CONTROL, "v")
        text = box.get_property("value")
        self.run("arguments[0].remove(); document.getElementById('keys').focus()", box)
        return text

    def paste(self, text):
        box = self.run("return document.getElementById('bar').appendChild(document.createElement('textarea'))")
        self.run("arguments[0].value = arguments[1]", box, text)
        box.send_keys(Keys.CONTROL, "a", "c")
        self.run("arguments[0].remove(); document.getElementById('keys').focus()", box)
        self.chord("v")

    def page_button(self, label):
        self.driver.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def mirrored(self, part):
        return self.run(f"return [...document.querySelectorAll('[data-part={part}] p')].map((p) => p.textContent)")

    def stored(self, shelf="small"):
        """The paths in the browser's database, each with its time."""
        keys = self.driver.execute_async_script(
            """const [shelf, done] = arguments;
               const take = (event) => done(event.target.result);
               indexedDB.open('blockscope').onsuccess = ({target: {result}}) =>
                 (result.transaction(shelf).objectStore(shelf).getAllKeys().onsuccess = take)""",
            shelf,
        )
        return dict(keys)


class PageTest(unittest.TestCase):
    def browser(self, *arguments, **options):
        browser = Browser(*arguments, **options)
        self.addCleanup(browser.quit)
        return browser

    def page(self, fragment=""):
        browser = self.browser()
        browser.open(fragment)
        return browser
