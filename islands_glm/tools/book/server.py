"""Serve the built site to this computer only."""

import errno
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

DEFAULT_PORT = 8000


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # a reload shows the latest build
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        """Keep the terminal for the address."""


def open_server(site: Path, port: int | None = None) -> ThreadingHTTPServer:
    """Listen on loopback: at `port`, or else at the default port or any that is free."""
    if port is not None and not 0 <= port <= 65535:
        raise ValueError(f"--port must lie between 0 and 65535, not {port}.")
    address = ("127.0.0.1", DEFAULT_PORT if port is None else port)
    try:
        return ThreadingHTTPServer(address, partial(_Handler, directory=str(site)))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is not None:
            raise ValueError(f"Port {port} is in use. Choose another with --port.") from error
        print(f"Port {DEFAULT_PORT} is in use, so the book takes another.")
        return open_server(site, 0)
