"""A real MediaMTX with the example configuration in deploy/, confined to TCP on loopback."""

import os
import re

from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, free_port
from tests.support import without_udp
from tests.support.programs import installed
from tests.support.stack import CHECKOUT, wait_until

CAMERA_LOGIN = "camera:change-me"


class MediaMTX:
    """It keeps its ports when it is stopped and started again."""

    def __init__(self, folder, site):
        self._log, self._child = folder / "mediamtx.log", None
        http, ice = free_port(), free_port()
        self._listeners = [f"{LOOPBACK}:{http}", f"{LOOPBACK}:{ice}"]
        self.origin = f"http://{LOOPBACK}:{http}"
        self.whep, self.whip = f"{self.origin}/studio/whep", f"{self.origin}/studio/whip"
        self._changes = {
            "MTX_RTSP": "no",
            "MTX_WEBRTCADDRESS": self._listeners[0],
            "MTX_WEBRTCALLOWORIGINS": site,
            "MTX_WEBRTCLOCALUDPADDRESS": "",
            "MTX_WEBRTCLOCALTCPADDRESS": self._listeners[1],
            "MTX_WEBRTCADDITIONALHOSTS": LOOPBACK,
        }

    @property
    def log(self):
        return self._log.read_text()

    @property
    def viewers(self):
        """How many sessions have begun to read and are not closed."""
        reading = set(re.findall(r"\[session (\w+)\] is reading", self.log))
        return len(reading - set(re.findall(r"\[session (\w+)\] closed", self.log)))

    def start(self):
        with self._log.open("w") as log:
            command = [without_udp.__file__, CHECKOUT / "deploy/mediamtx.yml"]
            environment = {
                "PATH": os.environ["PATH"],
                "PROGRAM": installed("mediamtx", "mediamtx"),
                **self._changes,
            }
            self._child = Child(command, grace_seconds=2, stdout=log, stderr=log, env=environment)
        wait_until(lambda: not self._child.running or "(ICE/TCP)" in self.log)
        assert self._child.running, self.log
        # A later version may bring a new server that is on by default.
        assert re.findall(r"(\S*:\d+) \(", self.log) == self._listeners, self.log

    def stop(self):
        if self._child:
            self._child.stop()
