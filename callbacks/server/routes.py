"""Files in and out. A file is the body of a POST: dcc.Upload needs ten times its size in memory."""

from itertools import chain
from typing import Any

from flask import Blueprint, Response, request
from plotly.offline import get_plotlyjs, get_plotlyjs_version

from callbacks.opening import opened
from callbacks.server.guard import KEEP_FOR_A_YEAR
from callbacks.server.supply import Supply
from callbacks.server.uploads import HOURS_KEPT, token_of
from layouts.export.tables import TABLES, as_csv
from layouts.panels.views import scene_of
from layouts.state.keys import State
from smoothers import InputError
from smoothers.data import MAX_BYTES

PLOTLY_SCRIPT = f"plotly-{get_plotlyjs_version()}.js"
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as Windows-1252.


def file_routes(supply: Supply) -> Blueprint:
    routes = Blueprint("files", __name__)

    @routes.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int]:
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
            supply.uploads.remove(secret)
            raise
        return {"secret": secret, "token": token_of(secret)}

    @routes.post("/remove")
    def remove() -> dict[str, str]:
        supply.remove_upload(request.form.get("secret", ""))
        return {}

    @routes.post(f"/download/<any({','.join(TABLES)}):name>")
    def download(name: str) -> Response:
        state, _ = opened(request.form.get("link", ""), State(), supply.start)
        frame = TABLES[name](scene_of(state, supply.for_browser(request.form.get("token", ""))))
        mark = "" if name == "points" else _BYTE_ORDER_MARK  # R would take it for part of a name.
        return Response(chain([mark], as_csv(frame)), mimetype="text/csv")

    return routes
