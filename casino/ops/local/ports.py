"""TCP ports."""

import errno
import os
import socket
from argparse import ArgumentTypeError

from casino.ops.errors import LaunchError

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000


def port_number(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def free_port() -> int:
    """It is left in TIME_WAIT, so for a minute the system gives it only to a server that asks for it by number."""
    with socket.create_server((LOOPBACK, 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return int(probe.getsockname()[1])


def is_free(port: int) -> bool:
    try:
        require_free(port)
    except LaunchError:
        return False
    return True


def require_free(port: int, host: str = LOOPBACK) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LaunchError(f"Port {port} is in use. Choose another with --port.") from error
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise LaunchError(f"Cannot listen on {host}, port {port}: {reason}.") from error
