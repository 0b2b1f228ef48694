"""The system's Chromium and Firefox."""

import re
import shutil
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 720}
# Long, for a loaded machine: only a failing test ever waits it out.
_PATIENCE_MS = 60_000
# This machine under a name that a browser doesn't trust over plain http, as on a hall's network.
HALL = "hall.test"
_ARGUMENTS = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {HALL} 127.0.0.1"]
_PROGRAMS = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
_PREFERENCES = {
    "network.proxy.type": 0,
    # Each of its processes is slow to start.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    # Painting is done in software, and the window's own animations need none.
    "ui.prefersReducedMotion": 1,
}
# The channel drives an ordinary Firefox, over WebDriver BiDi.
_LAUNCHING = {
    "chromium": {"args": _ARGUMENTS},
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": _PREFERENCES},
}
# Firefox reports it as if a script had failed, whenever a page is left or cut off at that moment.
_BROKEN_SOCKET = re.compile(r"connection to (the server at )?wss?://")
# Would run, or show as markup, in a page that took it for HTML.
MARKUP = "<img src=x onerror=alert(1)></script><b id=planted>"
# Not a part of an id, a flag or an address.
_WORD = re.compile(r"(?<![A-Za-z0-9./_-])[A-Z]?[a-z]{3,}(?![A-Za-z0-9/_-]|\.[a-z])")
_PROPER_NAMES = {"referee", "English", "http", "https", "Safari", "Excel"}
_ALL_TEXT = """() => {
    const spoken = ["aria-label", "title", "placeholder", "alt"].flatMap((name) =>
        [...document.querySelectorAll(`[${name}]`)].map((one) => one.getAttribute(name)));
    let text = [document.title, document.body.innerText, ...spoken].join("\\n");
    for (const typed of document.querySelectorAll("code, pre, .fingerprint"))
        text = typed.innerText ? text.replace(typed.innerText, " ") : text;
    return text;
}"""


def program_of(name):
    return next(filter(None, map(shutil.which, _PROGRAMS[name])), None)


@asynccontextmanager
async def launched(name):
    program = program_of(name)
    if program is None:
        pytest.skip(f"it needs {' or '.join(_PROGRAMS[name])} on PATH")
    expect.set_options(timeout=_PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright[name].launch(executable_path=program, **_LAUNCHING[name])
        try:
            yield browser
        finally:
            await browser.close()


@pytest.fixture(scope="session")
async def browser():
    async with launched("chromium") as running:
        yield running


@pytest.fixture(scope="module")
async def chromium(browser):
    """The profile that a module's tabs share."""
    async with await browser.new_context() as profile:
        await profile.new_page()
        yield profile


@pytest.fixture
async def visit(chromium):
    async with tabs(chromium.browser, chromium) as open_page:
        yield open_page


@asynccontextmanager
async def tabs(browser, shared=None):
    """Opens a URL in a new tab. A script's error or a breach of policy fails the test.

    A browser profile is slow to make, so tabs share one unless they are private or have settings.
    """
    faults = []

    def on_error(error):
        if not _BROKEN_SOCKET.search(error.message):
            faults.append(error.stack or error.message)

    def on_console(message):
        if "Content Security Policy" in message.text.replace("-", " ") or "Trusted" in message.text:
            faults.append(message.text)

    def watch(page):
        stack.push_async_callback(page.close)
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", on_error)
        page.on("console", on_console)
        page.on("popup", watch)
        return page

    async def open_page(url, viewport=DESKTOP, is_private=False, **settings):
        if is_private or settings:
            context = await stack.enter_async_context(await browser.new_context(**settings))
        else:
            context = shared
        page = watch(await context.new_page())
        await page.set_viewport_size(viewport)
        await page.goto(url)
        return page

    async with AsyncExitStack() as stack:
        yield open_page
    assert not faults, faults


async def fits_its_width(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def untranslated(page, *names):
    """The English words that a Japanese page still shows or reads aloud. `names` are users' own text."""
    text = await page.evaluate(_ALL_TEXT)
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, " ")
    return sorted(set(_WORD.findall(text)) - _PROPER_NAMES)
