"""The built page on loopback, Chromium, and the things that a pupil does."""

import functools
import io
import json
import re
import shutil
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

TARGET = Path(__file__).resolve().parents[4] / "target"
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
WITH_WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]
# A software GPU is slow to fill pixels.
LAPTOP = {"viewport": {"width": 1000, "height": 560}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


class Pupil:
    def __init__(self, context, address, has_touch):
        self.page, self.has_touch, self.errors = context.new_page(), has_touch, []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)
        self.devtools = context.new_cdp_session(self.page)

    def labels(self):
        labels = json.loads(self.page.evaluate("window.labels ?? '[]'"))
        return [label for label in labels if label[1] != "TextRun"]

    def wait_for(self, find, seconds=60):
        end = time.monotonic() + seconds
        while not (found := find()):
            assert not self.errors
            assert time.monotonic() < end, "\n".join(label for label, role, _ in self.labels() if role == "Label")
            self.page.wait_for_timeout(40)
        return found

    def reads(self, pattern, seconds=60):
        def find():
            return next(filter(None, (re.search(pattern, label) for label, *_ in self.labels())), None)

        return self.wait_for(find, seconds)

    def frames(self, count=3):
        for _ in range(count):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def box(self, name):
        def find():
            self.frames()
            return next((box for label, role, box in self.labels() if label == name), None)

        return self.wait_for(find)

    def at(self, name, across=0.5, down=0.5):
        left, top, right, bottom = self.box(name)
        return left + across * (right - left), top + down * (bottom - top)

    def touch(self, kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    def tap(self, point):
        if self.has_touch:
            self.page.touchscreen.tap(*point)
        else:
            self.page.mouse.click(*point)
        self.frames()

    def click(self, *names):
        for name in names:
            self.tap(self.at(name))

    def drag(self, start, end):
        mouse = self.page.mouse
        path = [[a + (b - a) * part / 4 for a, b in zip(start, end, strict=True)] for part in range(1, 5)]
        self.touch("Start", start) if self.has_touch else (mouse.move(*start), mouse.down())
        for point in path:
            self.frames(2)
            self.touch("Move", point) if self.has_touch else mouse.move(*point)
        self.frames()
        self.touch("End") if self.has_touch else mouse.up()
        self.frames()

    def rest(self):
        """The hash and the step, once the hash is that of the step."""

        def find():
            seen = " ".join(label for label, *_ in self.labels())
            found = re.search(r"hash (\w+) at step (\d+)", seen)
            self.page.wait_for_timeout(300)
            labels = [label for label, *_ in self.labels()]
            return found and f"step {found[2]}" in labels and found[0] in " ".join(labels) and found

        found = self.wait_for(find)
        return found[1], int(found[2])

    def play(self, steps):
        end = self.rest()[1] + steps
        self.click("Play")
        self.wait_for(lambda: int(self.reads(r"^step (\d+)")[1]) >= end, 180)
        self.click("Pause")
        self.box("Play")

    def download(self, item, folder):
        with self.page.expect_download() as started:
            self.click("Share", item)
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        self.click("Dismiss")
        return path

    def open(self, *paths):
        with self.page.expect_file_chooser() as asked:
            self.click("Open a file…")
        asked.value.set_files(paths)

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=TARGET / "page")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/?labels"
        server.shutdown()


@pytest.fixture
def visit(address):
    """Opens the page in a browser of its own."""
    with sync_playwright() as playwright:
        pupils = []

        def visit(fragment="", *, webgpu=True, phone=False):
            flags = FLAGS + (WITH_WEBGPU if webgpu else ["--disable-features=WebGPU,WebGPUService"])
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            pupils.append(Pupil(browser.new_context(**(PHONE if phone else LAPTOP)), address + fragment, phone))
            return pupils[-1]

        yield visit
        assert not [error for pupil in pupils for error in pupil.errors]
