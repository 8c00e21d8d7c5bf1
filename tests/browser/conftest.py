"""Chromium, and the real ASGI application served from this process on the test database."""

import os
import socket
import threading
from contextlib import suppress

import pytest
import uvicorn
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import installed
from tests.support.stack import wait_until

PHONE = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 360}
DESKTOP = {"width": 1366, "height": 768}
LAN_HOST = "casino.test"
"""A name for loopback that the browser does not trust, as it does not trust plain http on a LAN."""

expect.set_options(timeout=20_000)


def chromium_program():
    """None stands for Playwright's own. The headless shell opens a page for a third of the work."""
    with suppress(RuntimeError):
        return os.environ.get("CHROMIUM") or installed(
            "chromium-headless-shell", "headless-shell", "chromium", "chromium-browser", "google-chrome"
        )
    return None


@pytest.fixture(scope="package")
def browser():
    # Playwright runs an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(
            executable_path=chromium_program(),
            args=[
                f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1",
                # Drawing directly is cheaper than imitating a graphics card.
                "--disable-gpu",
                "--disable-software-rasterizer",
                # Otherwise each page starts a spare process too.
                "--disable-site-isolation-trials",
            ],
        )
        yield chromium
        chromium.close()


@pytest.fixture
def site(transactional_db):
    """The address of the site."""
    from casino.server import application

    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(application, log_config=None, timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        wait_until(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def visit(site, browser):
    """`visit(user, path)` opens a page on a device of its own. Any script error or CSP violation fails the test."""
    contexts, faults = [], []

    def open_page(user, path, size=DESKTOP, **options):
        context = browser.new_context(viewport=size, base_url=site, **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def size(request):
    return request.param
