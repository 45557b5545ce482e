"""The wiring. assets/live.js keeps one request in flight, and the latest value always wins."""

from dataclasses import replace
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output

from callbacks.drawing import UNEXPECTED, log
from callbacks.protocol import Reply, Request
from callbacks.respond import respond
from callbacks.server.lane import Full, Stopped
from callbacks.server.supply import Supply
from layouts.controls import CONTROLS
from smoothers.analysis import pausing_for


def _reply_to(request: Request, supply: Supply) -> Reply:
    """Whatever happens. After an HTTP error, the browser would only send the request again."""
    try:
        return respond(request, supply)
    except Full as error:
        return Reply(request.id, request.link, 0, str(error), busy=True)
    except Stopped as error:
        problem = str(error)
    except Exception:
        log.exception("Could not answer a request")
        problem = UNEXPECTED
    # The changes are undone. A page with no picture yet gets the plainest one.
    upload = supply.for_browser(request.token).upload
    reply = Reply(request.id, request.link, 0, upload=upload.name if upload else "")
    if "view" not in request.shown:
        with pausing_for(lambda: None):
            reply = respond(replace(request, link="data=sine", changes=[]), supply)
    return replace(reply, applied=len(request.changes), message=problem)


def wire(app: Dash, supply: Supply) -> None:
    controls = [Input(control.key, "value") for control in CONTROLS]
    app.clientside_callback(ClientsideFunction("smoothscope", "controlsMoved"), *controls)

    @app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)
    def reply(sent: Any) -> dict[str, Any]:
        return vars(_reply_to(Request.from_json(sent), supply))

    # Dash holds this back while the reply is pending, so it also runs when a request fails.
    settled = ClientsideFunction("smoothscope", "requestSettled")
    app.clientside_callback(
        settled, Input("request", "data"), Input("reply", "data"), prevent_initial_call=True
    )
