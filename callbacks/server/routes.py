"""Files in and out. A file is the body of a POST: dcc.Upload needs ten times its size in memory."""

import codecs
from tempfile import SpooledTemporaryFile
from typing import Any

from flask import Blueprint, Response, request, send_file
from plotly.offline import get_plotlyjs, get_plotlyjs_version

from callbacks.opening import opened
from callbacks.server.guard import KEEP_FOR_A_YEAR
from callbacks.server.lane import Stopped
from callbacks.server.supply import Supply
from callbacks.server.uploads import HOURS_KEPT, token_of
from layouts.export.tables import TABLES, as_csv
from layouts.panels.views import scene_of
from layouts.scene import Scene
from layouts.state.keys import State
from smoothers import InputError
from smoothers.data import MAX_BYTES

PLOTLY_SCRIPT = f"plotly-{get_plotlyjs_version()}.js"
_BYTES_IN_MEMORY = 10_000_000
_BYTE_ORDER_MARK = codecs.BOM_UTF8  # Without it, Excel reads UTF-8 as Windows-1252.


def file_routes(supply: Supply) -> Blueprint:
    routes = Blueprint("files", __name__)

    @routes.errorhandler(InputError)
    @routes.errorhandler(Stopped)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 422

    @routes.get(f"/{PLOTLY_SCRIPT}")
    def plotly_script() -> Response:
        return Response(get_plotlyjs(), mimetype="text/javascript", headers=KEEP_FOR_A_YEAR)

    @routes.get("/limits")
    def limits() -> dict[str, int]:
        return {"bytes": MAX_BYTES, "hours": HOURS_KEPT}

    @routes.post("/upload")
    def upload() -> Any:
        if (size := request.content_length or 0) > MAX_BYTES:
            return {"error": f"This file is over the limit of {MAX_BYTES // 10**6} MB."}, 413
        request.max_content_length = size + 1  # A body may not outgrow the size it declares.
        secret = supply.uploads.save(request.args.get("name") or "file", request.stream, size)
        try:  # Read now, so that a file that is no table never replaces the current data.
            supply.for_browser(token_of(secret)).source(State(data="upload"))
        except BaseException:
            supply.remove_upload(secret)
            raise
        return {"secret": secret, "token": token_of(secret)}

    @routes.post("/remove")
    def remove() -> dict[str, str]:
        supply.remove_upload(request.form.get("secret", ""))
        return {}

    def asked_for() -> Scene:
        state, _ = opened(request.form.get("link", ""), State(), supply.start)
        return scene_of(state, supply.for_browser(request.form.get("token", "")))

    @routes.post(f"/download/<any({','.join(TABLES)}):name>")
    def download(name: str) -> Response:
        frame = TABLES[name](asked_for())
        # Written in full first, so that a slow network does not hold a place in the slow lane.
        file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (send_file closes it.)
        if name != "points":  # R would take the mark for part of a name.
            file.write(_BYTE_ORDER_MARK)
        for chunk in as_csv(frame):
            file.write(chunk.encode())
        file.seek(0)
        return send_file(file, mimetype="text/csv")

    @routes.post("/download/file")
    def download_file() -> Response:
        scene = asked_for()
        if scene.source.path is None:
            raise InputError("These data are not from a file.")
        return send_file(scene.source.path.resolve(), mimetype="application/octet-stream")

    return routes
