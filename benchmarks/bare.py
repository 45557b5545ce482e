"""The yardstick: a bare Dash page that patches one 200-point graph. Its argument is ms of work."""

import logging
import socket
import sys
import timeit

import numpy as np
import waitress
from dash import Dash, Input, Output, Patch, dcc, html

X = np.linspace(0, 1, 200)
WORK = np.linspace(0, 1, 20_000)


def main(work_ms: float) -> None:
    rounds = round(work_ms / (min(timeit.repeat(lambda: np.sin(WORK), number=10)) * 100))
    app = Dash(__name__, update_title=None)
    figure = {
        "data": [{"x": X, "y": X, "mode": "markers"}],
        "layout": {"yaxis": {"range": [-1, 1]}},
    }
    slider = dcc.Slider(0, 250, 1, value=125, id="smoothing", updatemode="drag", marks=None)
    app.layout = html.Div(
        [html.Div(slider, style={"width": 300}), dcc.Graph(id="fit-plot", figure=figure)]
    )

    @app.callback(Output("fit-plot", "figure"), Input("smoothing", "value"))
    def patch(value: float) -> Patch:
        for _ in range(rounds):
            np.sin(WORK)
        figure = Patch()
        figure["data"][0]["y"] = np.sin(X * value / 10).tolist()
        return figure

    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(app.server, sockets=[listener], threads=8, connection_limit=500)


if __name__ == "__main__":
    main(float(sys.argv[1]))
