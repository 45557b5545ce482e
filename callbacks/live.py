"""The wiring. assets/live.js keeps one request in flight, and the latest value always wins."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output

from callbacks.protocol import Reply, Request
from callbacks.respond import UNEXPECTED, log, respond
from callbacks.server.supply import Supply
from layouts.controls import CONTROLS


def wire(app: Dash, supply: Supply) -> None:
    controls = [Input(control.key, "value") for control in CONTROLS]
    app.clientside_callback(ClientsideFunction("smoothscope", "controlsMoved"), *controls)

    @app.callback(Output("reply", "data"), Input("request", "data"), prevent_initial_call=True)
    def reply(sent: Any) -> dict[str, Any]:
        request = Request.from_json(sent)
        try:
            return vars(respond(request, supply))
        except Exception:  # As an HTTP error, the browser would send the same request for ever.
            log.exception("Could not answer a request")
            return vars(Reply(request.id, request.link, len(request.changes), UNEXPECTED))

    # Dash holds this back while the reply is pending, so it also runs when a request fails.
    settled = ClientsideFunction("smoothscope", "requestSettled")
    app.clientside_callback(
        settled, Input("request", "data"), Input("reply", "data"), prevent_initial_call=True
    )
