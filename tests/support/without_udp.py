#!/usr/bin/env python3
"""Becomes the program named in PROGRAM, which on Linux can then open no UDP socket.

MediaMTX and Chromium both open multicast DNS sockets on every interface for WebRTC. MediaMTX has no setting against
that, but both carry on when the socket is refused.
"""

import ctypes
import errno
import os
import platform
import socket
import struct
import sys

SOCKET_CALL = {"x86_64": 41, "aarch64": 198}
LOAD, AND, JUMP_IF, RETURN = 0x20, 0x54, 0x15, 0x06
REFUSE, ALLOW = 0x0005_0000 | errno.EACCES, 0x7FFF_0000
SET_NO_NEW_PRIVS, SET_SECCOMP, MODE_FILTER = 38, 22, 2


def refuse_udp(socket_call):
    # Each step is an operation, the steps to skip if its test holds and if it does not, and a value.
    steps = [
        (LOAD, 0, 0, 0),  # The system call.
        (JUMP_IF, 0, 7, socket_call),
        (LOAD, 0, 0, 16),  # The socket's family.
        (JUMP_IF, 1, 0, socket.AF_INET),
        (JUMP_IF, 0, 4, socket.AF_INET6),
        (LOAD, 0, 0, 24),  # Its type and flags.
        (AND, 0, 0, 0xF),
        (JUMP_IF, 0, 1, socket.SOCK_DGRAM),
        (RETURN, 0, 0, REFUSE),
        (RETURN, 0, 0, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl, word = ctypes.CDLL(None, use_errno=True).prctl, ctypes.c_ulong
    for option, *values in [(SET_NO_NEW_PRIVS, word(1), word(0)), (SET_SECCOMP, word(MODE_FILTER), program)]:
        if prctl(option, *values, word(0), word(0)):
            raise OSError(ctypes.get_errno(), "Could not forbid UDP")


if __name__ == "__main__":
    if sys.platform == "linux" and platform.machine() in SOCKET_CALL:
        refuse_udp(SOCKET_CALL[platform.machine()])
    os.execv(os.environ["PROGRAM"], [os.environ["PROGRAM"], *sys.argv[1:]])
