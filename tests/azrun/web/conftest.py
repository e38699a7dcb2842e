"""Headless Chromium, on the shared server."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
REFUSED = "status of 400|ERR_FAILED"  # the browser logs these, and the page explains them
_BOX = """selector => {
    const element = document.querySelector(selector);
    element.scrollIntoViewIfNeeded();
    return element.getBoundingClientRect().toJSON();
}"""
expect.set_options(timeout=60_000)


class Visitor:
    def __init__(self, page, server):
        self.page, self.server, self.trouble = page, server, []
        page.on("pageerror", self.trouble.append)
        page.on("console", lambda it: re.search(REFUSED, it.text) or self.trouble.append(it.text))
        page.on("request", lambda it: "//127.0.0.1:" in it.url or self.trouble.append(it.url))
        page.set_default_timeout(60_000)

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, variant, side="both", simulations=4, **query):
        self.go("play", variant=variant, side=side, simulations=simulations, **query)
        self.page.wait_for_url(re.compile(r"&ply=\d+&.*moves="))  # as the page writes it

    def go(self, name, /, **query):
        """Without loading the page again, which costs more than most tests."""
        self.page.goto(f"{self.server.url}#{name}?{urlencode(query)}")

    def design(self, name, text):
        """Opens a new draft."""
        assert self.server.change("save", name=name, toml=text, base=None)[1]["name"] == name
        self.go("draft", name=name)
        expect(self("#draft-command")).to_contain_text(name)

    def cut_off(self):
        self.page.route("**/api/**", lambda route: route.abort())

    def moves(self, text):
        expect(self("#moves button")).to_have_text(text.split())

    def type(self, *moves):
        for move in moves:
            self.page.fill("#typed", move)
            self.page.keyboard.press("Enter")
            expect(self("#typed")).to_have_value("")

    def square(self, name):
        return self(f'main:not([hidden]) [data-name="{name}"]')

    def centre(self, selector):
        """Found and measured in one step, since the page may draw the board anew at any time."""
        self(selector).wait_for()
        box = self.page.evaluate(_BOX, selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *names, tap=False):
        """At the square's place on the screen, which is much cheaper than a locator's click."""
        for name in names:
            place = self.centre(f'main:not([hidden]) [data-name="{name}"]')
            (self.page.touchscreen.tap if tap else self.page.mouse.click)(*place)

    def played(self, san):
        expect(self("#moves [aria-current]")).to_have_text(san)

    def download(self, selector):
        with self.page.expect_download() as started:
            self.page.click(selector)
        return started.value.suggested_filename, Path(started.value.path()).read_text()


@pytest.fixture(scope="module")
def shared(server):
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        context = browser.new_context(has_touch=True, reduced_motion="reduce")
        yield Visitor(context.new_page(), server)
        browser.close()


@pytest.fixture
def app(shared, server):
    """Any error in the page, or any request to another host, fails the test."""
    shared.trouble.clear()
    shared.page.set_viewport_size({"width": 1200, "height": 700})
    yield shared
    shared.page.unroute_all(behavior="ignoreErrors")
    shared.server = server
    assert not shared.trouble
