"""Chromium and Firefox behind one small interface. Clicks and keys are real ones, not made by a script."""

import base64
import io
import json
import shutil
import socket
from contextlib import contextmanager

import pytest
from matplotlib.image import imread

HEIGHT = 800
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Firefox makes no window as narrow as a phone, unless its own style is overridden.
NARROW = "html, body, #main-window, #navigator-toolbox * { min-width: 0 !important; }"
PREFERENCES = {
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    "network.dns.disabled": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Browser:
    def each(self, selector, expression="it"):
        """`expression` for each element `it` that matches."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")

    def one(self, selector, expression):
        return self.each(selector, expression)[0]

    def texts(self, selector):
        return self.each(selector, r"it.innerText.replace(/\s+/g, ' ').trim()")

    def box(self, selector):
        return self.one(selector, "it.getBoundingClientRect().toJSON()")

    def shows(self, selector):
        """Whether the first that matches is in the window, and nothing covers its start."""
        box = self.box(selector)
        left, top = box["left"] + min(box["width"] / 2, 9), box["top"] + min(box["height"] / 2, 9)
        return bool(box["height"]) and self.one(selector, f"it.contains(document.elementFromPoint({left}, {top}))")

    def brightness(self, left, top):
        """That of a pixel in the window, from 0 to 1."""
        return imread(io.BytesIO(self.screenshot()))[round(top), round(left), :3].mean()


class Chromium(Browser):
    def __init__(self, context, downloads):
        self._page, self._complaints, self._url = context.new_page(), [], ""
        self.downloads = downloads
        self._page.on("download", lambda found: found.save_as(downloads / found.suggested_filename))
        self._page.on("request", lambda request: self._asked(request.url))
        self._page.on("console", lambda message: self._complaints.append(message.text))

    def _asked(self, url):
        self._complaints += [url] * (url != self._url and not url.startswith("data:"))

    def open(self, url, width):
        self._url = url
        self._page.emulate_media(color_scheme="light")
        self._page.set_viewport_size({"width": width, "height": HEIGHT})
        self._page.goto(url)
        self._page.evaluate("document.fonts.ready")

    def value(self, expression):
        return self._page.evaluate(expression)

    def click(self, selector):
        self._page.locator(selector).first.click()

    def press(self, key):
        self._page.keyboard.press(key)

    def upload(self, selector, path):
        self._page.locator(selector).set_input_files(path)

    @contextmanager
    def beside(self):
        """Another tab."""
        other = Chromium(self._page.context, self.downloads)
        try:
            yield other
        finally:
            other._page.close()

    def darken(self):
        self._page.emulate_media(color_scheme="dark")

    def pdf(self):
        return self._page.pdf()

    def screenshot(self):
        return self._page.screenshot()

    def complaints(self):
        found, self._complaints = self._complaints, []
        return found


class Firefox(Browser):
    def __init__(self, driver, downloads):
        self._driver, self.downloads = driver, downloads

    def open(self, url, width):
        self._scheme(1)
        self._driver.navigate(url)
        extra = self.value("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._driver.set_window_rect(width=width + extra[0], height=HEIGHT + extra[1])
        self._settle()

    def _settle(self):
        frames = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        self._driver.execute_async_script(f"document.fonts.ready.then(() => {frames})")

    def _scheme(self, number):
        self._driver.set_pref("layout.css.prefers-color-scheme.content-override", number)

    def value(self, expression):
        return self._driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()
        self._settle()

    def press(self, key):
        from marionette_driver.keys import Keys

        codes = [getattr(Keys, name.upper().replace("ARROW", "ARROW_"), name) for name in key.split("+")]
        keys = self._driver.actions.sequence("key", "keyboard")
        for code in codes:
            keys.key_down(code)
        for code in reversed(codes):
            keys.key_up(code)
        keys.perform()
        self._settle()

    def upload(self, selector, path):
        self._driver.find_element("css selector", selector).send_keys(str(path))

    def darken(self):
        self._scheme(0)
        self._settle()

    def pdf(self):
        return base64.b64decode(self._driver._send_message("WebDriver:Print", {}, key="value"))

    def screenshot(self):
        return self._driver.screenshot(format="binary", full=False)

    def complaints(self):
        return self.value(
            "performance.getEntriesByType('resource').map(it => it.name).filter(it => !/^data:/.test(it))"
        )


@contextmanager
def chromium(folder, offline=True):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        started = driver.chromium.launch(executable_path=program, args=[*QUIET.split(), "--disable-sync"])
        yield Chromium(started.new_context(offline=offline), folder / "downloads")


@contextmanager
def firefox(folder):
    marionette = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not installed")
    (folder / "downloads").mkdir()
    (folder / "profile" / "chrome").mkdir(parents=True)
    (folder / "profile" / "chrome" / "userChrome.css").write_text(NARROW)
    driver = marionette.Marionette(
        bin=program,
        port=_free_port(),
        headless=True,
        profile=str(folder / "profile"),
        prefs=PREFERENCES | {"browser.download.dir": str(folder / "downloads")},
        app_args=["--remote-allow-system-access"],
        gecko_log=str(folder / "gecko.log"),
        workspace=str(folder),
    )
    try:
        driver.start_session()
        yield Firefox(driver, folder / "downloads")
    finally:
        driver.cleanup()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
