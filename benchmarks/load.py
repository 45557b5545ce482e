"""A class of thirty dragging at once, on loopback, for a bounded time."""

import http.client
import itertools
import json
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import pandas as pd
import psutil

from benchmarks.driving import serving
from benchmarks.timing import data, print_table

CLIENTS, SECONDS, LONG_RUN_ROUNDS = 30, 10, 6
EXAMPLES = ("sine", "wave", "bumps", "mcycle", "faithful", "nile")


class Client:
    def __init__(self, address: str, number: int) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.prefix = urlsplit(address).path
        self.link, self.shown = f"data={EXAMPLES[number % len(EXAMPLES)]}", dict[str, int]()

    def post(self, path: str, body: bytes, kind: str = "application/json") -> Any:
        self.connection.request("POST", self.prefix + path, body, {"Content-Type": kind})
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}")
        return json.loads(response.read())

    def callback(self, source: str, value: object, target: str) -> Any:
        (id_, prop), (out_id, out_prop) = source.split("."), target.split(".")
        body = {
            "output": target,
            "outputs": {"id": out_id, "property": out_prop},
            "inputs": [{"id": id_, "property": prop, "value": value}],
            "changedPropIds": [source],
        }
        return self.post("_dash-update-component", json.dumps(body).encode())["response"][out_id][
            out_prop
        ]

    def change(self, name: str, value: object, token: str = "") -> None:
        request = {
            "link": self.link,
            "changes": [{"name": name, "value": value}],
            "shown": self.shown,
            "token": token,
        }
        reply = self.callback("request.data", request, "reply.data")
        if reply["message"]:
            raise RuntimeError(reply["message"])
        self.link, self.shown = reply["link"], self.shown | reply["digests"]

    def drag(self, step: int) -> None:
        self.change("smoothing", 60 + step % 150)

    def drag_alone(self, step: int) -> None:
        """To a picture that nobody has asked for before."""
        self.link = f"{self.link.partition('&')[0]}&level={0.9 + time.time_ns() % 10**9 / 1e11}"
        self.drag(step)

    def drag_bare(self, step: int) -> None:
        self.callback("smoothing.value", step % 250, "fit-plot.figure")

    def wander(self, step: int) -> None:
        """Always a sample that the server has not seen, to fill its cache."""
        self.link = f"data=wave&n=10000&seed={time.time_ns() % 10**9}"
        self.drag(step)


def crowd(
    address: str, move: Callable[[Client, int], None], beside: Callable[[], object] = int
) -> list[object]:
    """Replies per second, and the median and longest wait in ms. Any error stops the run."""
    deadline = time.perf_counter() + SECONDS

    def run(number: int) -> list[float]:
        client, times = Client(address, number), [time.perf_counter()]
        while times[-1] < deadline:
            move(client, 37 * number + len(times))
            times.append(time.perf_counter())
        return [1000 * (end - start) for start, end in itertools.pairwise(times)]

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        other = pool.submit(beside)
        waits = list(itertools.chain(*pool.map(run, range(CLIENTS))))
        other.result()
    return [len(waits) / SECONDS, statistics.median(waits), max(waits)]


def main() -> None:
    table = pd.DataFrame(dict(zip("xy", data(10**6), strict=True))).to_csv(index=False).encode()
    with serving([sys.executable, "-m", "benchmarks.bare", "2"]) as (address, _):
        rows = [["Bare callback with 2 ms of NumPy", *crowd(address, Client.drag_bare)]]
    with serving() as (address, process):

        def upload() -> None:
            time.sleep(2)
            client = Client(address, 0)
            client.change("upload", False, client.post("upload", table, "text/csv")["token"])

        rows.append(["Six examples, on a new server", *crowd(address, Client.drag)])
        rows.append(["…for the next ten seconds", *crowd(address, Client.drag)])
        rows.append(["…during a million-row upload", *crowd(address, Client.drag, upload)])
        rows.append(["No two pictures alike", *crowd(address, Client.drag_alone)])
        print_table([f"{CLIENTS} clients dragging", "Replies/s", "Median ms", "Longest ms"], rows)
        memory = []
        for _ in range(LONG_RUN_ROUNDS):
            crowd(address, Client.wander)
            memory.append(psutil.Process(process).memory_info().rss / 1e6)
        header = [f"{SECONDS * (done + 1)} s" for done in range(LONG_RUN_ROUNDS)]
        print_table(["New 10,000-row samples for", *header], [["Server MB", *memory]])
