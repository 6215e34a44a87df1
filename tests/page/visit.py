"""The built page on loopback, and what a user does with it. The benchmark drives it the same way."""

import json
import runpy
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.docs.transcripts import ROOT, blocks
from tests.write.html import browsers

BUILT = ROOT / "web" / "dist"
BROWSERS = {"chromium": partial(browsers.chromium, offline=False), "firefox": browsers.firefox}
PATIENCE = 900
"""Seconds to wait for the page, which no load on the machine uses up."""


def obstacle():
    """Why the page cannot be tried, if it cannot."""
    stamp = BUILT / "digest.txt"
    if stamp.exists() and stamp.read_text() == runpy.run_path(str(ROOT / "web/build/__main__.py"))["digest"]():
        return ""
    return "web/dist is missing or stale: run python3 web/build"


def readme_example():
    return blocks(ROOT / "README.md", "latex")[0]


@contextmanager
def served(folder):
    """The address of a folder, under a path as on GitHub Pages, and the line of every request that comes."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def parse_request(self):
            requests.append(self.raw_requestline.decode("latin-1").strip())
            return super().parse_request()

        def end_headers(self):
            self.send_header("Cache-Control", "no-store")  # else a browser's cache may hide a request
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/", requests
        finally:
            server.shutdown()


class Visit:
    def __init__(self, browser, address, requests):
        self.browser, self.address, self.requests = browser, address, requests

    def __getattr__(self, name):
        return getattr(self.browser, name)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.value("document.body.dataset.engine") != "broken", self.texts("#notice")
            assert time.monotonic() < deadline, self.texts("body")
            time.sleep(0.1)
        return found

    def has(self, selector):
        return any(self.each(selector, "true"))

    def wait(self, selector):
        self.until(lambda: self.has(selector))

    def load(self, width=1280):
        self.open(self.address, width)
        self.wait("[data-engine=ready]")

    def blank(self):
        self.click("#open summary")
        self.click("#open-new")
        self.wait("#findings[data-state=empty]")
        self.wait(".cm-focused")

    def checked(self):
        """The headline, once the check is over."""
        self.wait("#findings:is([data-state=done], [data-state=refused])")
        return self.texts("#headline")[0]

    def paste(self, selector, text):
        """Through the clipboard, in the place of all that is there."""
        made = f"Object.assign(document.createElement('textarea'), {{id: 'clipboard', value: {json.dumps(text)}}})"
        self.one(selector, f"void (it.closest('dialog') ?? document.body).appendChild({made}).focus()")
        self.keys("Control+a", "Control+c")
        self.one("#clipboard", "it.remove()")
        self.one(selector, "it.focus()")
        self.keys("Control+a", "Control+v")

    def write(self, text):
        self.paste(".cm-content", text)

    def keys(self, *keys):
        for key in keys:
            self.press(key)

    def tab_to(self, selector, key="Tab"):
        for _ in range(40):
            if self.has(f"{selector}:focus"):
                return
            self.press(key)
        raise AssertionError(f"{key} does not lead to {selector}")

    def give(self, path):
        """Uploads a file, and waits until it is open or refused."""
        self.one("#notice", "it.hidden = true")
        self.one("#files", "it.addEventListener('change', () => (it.dataset.taken = 1), {once: true})")
        self.one("#files", "it.hidden = false")  # Firefox gives a file only to a field that can be seen
        self.upload("#files", path)
        self.one("#files", "it.hidden = true")
        self.until(lambda: self.one("#files", "it.dataset.taken && !it.value && delete it.dataset.taken"))

    def set_timeout(self, seconds):
        self.click("#about-open")
        self.paste("#timeout", str(seconds))
        self.click("#about .primary")

    def source(self):
        return "\n".join(self.each(".cm-line", "it.textContent"))

    def download(self, kind, name):
        self.click("#download summary")
        self.click(f"[data-download={kind}]")
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size and not list(self.downloads.glob("*.part")))
        content = path.read_bytes()
        path.unlink()
        return content

    def verdicts(self):
        """The word for each step that is not at fault, by its id."""
        return dict(self.each(".row-of-step", "[it.dataset.id, it.closest('[data-word]').dataset.word]"))

    def faults(self):
        return self.texts("#faults .where")
