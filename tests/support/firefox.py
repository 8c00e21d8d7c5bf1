"""Firefox, driven over Marionette, its own WebDriver protocol. Playwright drives only a patched build."""

import json
import os
import socket
from contextlib import ExitStack, contextmanager

from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, free_port
from tests.support.programs import installed
from tests.support.stack import wait_until

PREFERENCES = {
    # Marionette turns off updates, telemetry and Safe Browsing. These stop the rest of the background traffic.
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "dom.push.connection.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.getAddons.cache.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's name for an element's id
_SCRIPT_ERRORS = """
    return Services.console.getMessageArray()
        .filter((each) => each instanceof Ci.nsIScriptError && !(each.flags & each.warningFlag))
        .filter((each) => !(each.flags & each.infoFlag) && each.sourceName.startsWith(arguments[0]))
        .map((each) => each.message);
"""


class Firefox:
    def __init__(self, line):
        self._line = line
        self._receive()  # its greeting
        self.send("WebDriver:NewSession", timeouts={"implicit": 60_000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._line.write(b"%d:%s" % (len(message), message))
        self._line.flush()
        _, _, error, result = self._receive()
        if error:
            raise RuntimeError(f"{command} {parameters}: {error['message']}")
        return result.get("value") if isinstance(result, dict) else result

    def go(self, url):
        self.send("WebDriver:Navigate", url=url)

    def find(self, selector):
        """Waits for the element."""
        return self.send("WebDriver:FindElement", using="css selector", value=selector)[_ELEMENT]

    def click(self, selector):
        self.send("WebDriver:ElementClick", id=self.find(selector))

    def type(self, selector, text):
        self.send("WebDriver:ElementSendKeys", id=self.find(selector), text=text)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def run(self, script, *arguments):
        return self.send("WebDriver:ExecuteScript", script=script, args=arguments)

    def script_errors(self, site):
        """All that the site's pages have thrown, or had blocked by their security policy."""
        self.send("Marionette:SetContext", value="chrome")
        errors = self.run(_SCRIPT_ERRORS, site)
        self.send("Marionette:SetContext", value="content")
        return errors

    def _receive(self):
        length = b""
        while (digit := self._line.read(1)) != b":":
            if not digit:
                raise ConnectionError("Firefox has gone.")
            length += digit
        return json.loads(self._line.read(int(length)))


@contextmanager
def firefox(profile):
    """`profile` is an empty folder."""
    port = free_port()
    preferences = PREFERENCES | {"marionette.port": port}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    command = [installed("firefox-esr", "firefox", "firefox"), "--headless", "--no-remote", "--marionette"]
    environment = os.environ | {
        "HOME": str(profile),
        "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",  # or a release build ignores services.settings.server
        "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1",  # for reading the console
    }
    with ExitStack() as cleanup:
        child = Child([*command, "--profile", profile], env=environment)
        cleanup.callback(child.stop)
        line = cleanup.enter_context(wait_until(lambda: _connection(child, port), seconds=240))
        yield Firefox(cleanup.enter_context(line.makefile("rwb")))


def _connection(child, port):
    if not child.running:
        raise RuntimeError("Firefox did not start.")
    try:
        return socket.create_connection((LOOPBACK, port), timeout=240)
    except ConnectionRefusedError:
        return None
