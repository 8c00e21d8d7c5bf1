"""Another site that frames the casino, in a browser that blocks third-party cookies."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_PAGE = b"""<!DOCTYPE html><meta name="viewport" content="width=device-width"><body style="margin: 0">
<script>window.heard = []; addEventListener("message", ({ data }) => heard.push(data))</script>"""


def block_third_party_cookies(page):
    """Call it before the frame loads."""
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    controls = [
        "enableThirdPartyCookieRestriction",
        "disableThirdPartyCookieMetadata",
        "disableThirdPartyCookieHeuristics",
    ]
    tools.send("Network.setCookieControls", dict.fromkeys(controls, True))


def takes_third_party_cookies(frame):
    return frame.evaluate("""() => {
        document.cookie = "canary=1; SameSite=None; Secure";
        return document.cookie.includes("canary");
    }""")


class _Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(_PAGE)

    def log_message(self, *_):
        pass


@contextmanager
def other_site():
    """Gives its origin. Its page keeps the messages that it gets in `heard`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://localhost:{server.server_port}"
        finally:
            server.shutdown()


def add_frame(page, url):
    """It fills the window, over any earlier frame."""
    frame = page.evaluate_handle(
        """(src) => new Promise((resolve) => {
            const frame = Object.assign(document.createElement("iframe"), { src, onload: () => resolve(frame) });
            frame.style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
            document.body.append(frame);
        })""",
        url,
    )
    return frame.as_element().content_frame()


def hear(page, **facts):
    """Wait for a message with these facts, and forget all that came before it."""
    page.wait_for_function(
        """(facts) => {
            const at = heard.findIndex((told) => Object.entries(facts).every(([name, fact]) => told[name] === fact));
            return at >= 0 && heard.splice(0, at + 1);
        }""",
        arg=facts,
    )
