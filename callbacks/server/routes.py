"""Files in and out. A file is the body of a POST: dcc.Upload needs ten times its size in memory."""

from itertools import chain
from typing import Any

from flask import Blueprint, Response, request

from callbacks.opening import opened, scene_of
from callbacks.server.supply import Supply
from callbacks.server.uploads import HOURS_KEPT, token_of
from layouts.export.tables import SHEETS, as_csv
from layouts.state.keys import State
from smoothers import InputError
from smoothers.data import MAX_BYTES

_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as Windows-1252.


def file_routes(supply: Supply) -> Blueprint:
    routes = Blueprint("files", __name__)

    @routes.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 422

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
        secret = request.form.get("secret", "")
        supply.uploads.remove(secret)
        supply.cache.forget(token_of(secret))
        return {}

    @routes.post(f"/download/<any({','.join(SHEETS)}):sheet>")
    def download(sheet: str) -> Response:
        state, _ = opened(request.form.get("link", ""), State(), supply.start)
        frame = SHEETS[sheet](scene_of(state, supply.for_browser(request.form.get("token"))))
        return Response(
            chain([_BYTE_ORDER_MARK * (sheet != "points")], as_csv(frame)), mimetype="text/csv"
        )

    return routes
