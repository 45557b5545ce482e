"""Serving with waitress, from a laptop that a whole class may be using."""

import gc
import logging
import socket
import sys
from contextlib import suppress

import waitress
from flask import Flask

from callbacks.server.lane import PLACES
from smoothers.data import MAX_BYTES

_FILES_WANTED = 8192
_SELECT_LIMIT = 500  # Without poll, as on Windows, no more sockets can be watched.


def _most_connections() -> int:
    """A browser keeps six open for each tab, and each is an open file."""
    if sys.platform == "win32":
        return _SELECT_LIMIT
    import resource  # Windows has none.

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(_FILES_WANTED, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    # The rest are for the program's own files, and for waitress's buffers.
    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], _FILES_WANTED) * 3 // 4


def serve(server: Flask, listener: socket.socket) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A queue is normal in a class.
    # A quick request waits this long for the interpreter each time that slow work holds it.
    sys.setswitchinterval(0.001)
    gc.freeze()  # The cache collects garbage, and need not look through the program each time.
    connections = _most_connections()
    waitress.serve(
        server,
        sockets=[listener],
        threads=2 * PLACES,
        connection_limit=connections,
        asyncore_use_poll=True,
        # Where connections are scarce, idle ones must soon make way for the next tab's.
        channel_timeout=60 if connections > 2000 else 3,
        cleanup_interval=1,
        channel_request_lookahead=1,  # So that it notices a browser that has gone.
        recv_bytes=1 << 18,  # The default reads an upload 8 kB at a time.
        max_request_body_size=MAX_BYTES + 1,
    )
