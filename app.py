"""Smoothscope: `python app.py` on a laptop, or `app:server` under a WSGI server."""

import argparse
import mimetypes
import os
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import ifaddr
from dash import Dash
from flask_compress import Compress
from platformdirs import user_cache_path

from callbacks.live import wire
from callbacks.server.cache import Cache
from callbacks.server.guard import guard
from callbacks.server.lane import add_lane
from callbacks.server.routes import PLOTLY_SCRIPT, file_routes
from callbacks.server.serving import serve
from callbacks.server.supply import Supply
from callbacks.server.sweeper import Sweeper
from callbacks.server.uploads import Uploads
from layouts.page import page
from smoothers import InputError

# Python takes these from the Windows registry, where some programs have set them wrongly.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(file: Path | None = None, uploads: Path | None = None) -> Dash:
    folder = uploads or os.environ.get("SMOOTHSCOPE_UPLOADS") or user_cache_path("smoothscope")
    supply = Supply(Uploads(Path(folder)), Cache(), file)
    supply.source(supply.start)  # A file that cannot be read fails now, with its reason.
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Dash(
        __name__,
        title="Smoothscope",
        update_title=None,
        assets_folder=str(Path(__file__).with_name("assets")),
        health_endpoint="health",
        enable_mcp=False,
        shared_storage=None,
    )
    icon = f'<link rel="icon" href="{app.get_asset_url("favicon.svg")}?m=1">'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    app.index_string = app.index_string.replace("{%favicon%}", icon)
    app.config.external_scripts.append(app.get_relative_path(f"/{PLOTLY_SCRIPT}"))
    app.layout = page()
    wire(app, supply)
    app.server.register_blueprint(file_routes(supply), url_prefix=app.config.routes_pathname_prefix)
    add_lane(app.server)
    guard(app, os.environ.get("SMOOTHSCOPE_HOSTS", "").split(","))
    app.server.config["COMPRESS_LEVEL"] = 3  # Replies are compressed too, so it must be quick.
    Compress(app.server)
    # Not before the first request, so that importing this module starts nothing.
    app.server.extensions["sweeper"] = sweeper = Sweeper(supply)
    app.server.before_request(sweeper.start)
    return app


def _addresses(host: str) -> list[str]:
    """Where a browser can reach the server: here first, then from other machines."""
    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    found = [address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips]
    outward = [
        ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))
    ]
    return ["127.0.0.1" if host == "0.0.0.0" else "[::1]", *outward]


def main() -> None:
    parser = argparse.ArgumentParser(prog="smoothscope", description="Serve the dashboard.")
    parser.add_argument("file", nargs="?", type=Path, help="a table to open, for every visitor")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves a whole class")
    parser.add_argument("--port", type=int, default=8050)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    try:
        wsgi = create_app(options.file).server if options.file else server
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except InputError as error:
        sys.exit(str(error))
    except (OSError, OverflowError) as error:
        sys.exit(
            f"Cannot serve on {options.host}, port {options.port}: {error}\n"
            "If the port is in use, stop the other program or choose another with --port."
        )
    here, *elsewhere = (
        f"http://{a}:{listener.getsockname()[1]}/" for a in _addresses(options.host)
    )
    print(f"Smoothscope is at {here} (Ctrl+C stops it)", flush=True)
    for address in elsewhere:
        print(f"Hand out {address}", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()
    wsgi.extensions["sweeper"].start()
    serve(wsgi, listener)


server = create_app().server

if __name__ == "__main__":
    main()
