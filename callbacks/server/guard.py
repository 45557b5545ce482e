"""Keeps other websites out, and keeps the page from reaching any other host."""

import re
import socket
from collections.abc import Sequence
from ipaddress import ip_address

from dash import Dash
from flask import Response, request

_LARGEST_REQUEST = 1_000_000  # Uploads set their own limit.
KEEP_FOR_A_YEAR = {"Cache-Control": f"max-age={365 * 24 * 3600}"}


def guard(app: Dash, hosts: Sequence[str]) -> None:
    machine = socket.gethostname().lower()
    names = {"localhost", machine, f"{machine}.local", *(host.strip().lower() for host in hosts)}
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
    app.server.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST

    def refuse_strangers() -> Response | None:
        # A hostile site can point its own name at 127.0.0.1, but cannot be named by an address.
        name = re.sub(r":\d*$", "", _host()).strip("[]").lower()
        if name not in names and not _is_address(name):
            return Response(
                "Unknown host name. Add it to SMOOTHSCOPE_HOSTS.", 403, mimetype="text/plain"
            )
        if request.method == "POST" and _from_another_site():
            return Response("Requests from other sites are refused.", 403, mimetype="text/plain")
        return None

    app.server.before_request_funcs.setdefault(None, []).insert(0, refuse_strangers)

    @app.server.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        if request.method == "POST":
            response.headers["Cache-Control"] = "no-store"
        elif "m" in request.args and "/assets/" in request.path and response.status_code == 200:
            response.headers.update(KEEP_FOR_A_YEAR)  # Dash puts its date in `m`.
        return response


def _host() -> str:
    """From the header itself: Flask's own is empty for a name with an underscore."""
    return request.headers.get("Host", "")


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _from_another_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    # Browsers leave that header out on plain HTTP beyond loopback.
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != _host()
