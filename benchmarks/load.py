"""A class dragging at once, beside costly work and a filling cache, on loopback."""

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
COSTLY = "n=1000000&df=1000&view=compare&part=kernels"
TOO_COSTLY = "n=1000000&df=4000&view=compare&part=kernels"


class Client:
    def __init__(self, address: str, number: int) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        self.number, self.prefix = number, urlsplit(address).path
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
        while (reply := self.callback("request.data", request, "reply.data"))["busy"]:
            time.sleep(1.5)
        if reply["message"]:
            raise RuntimeError(reply["message"])
        self.link, self.shown = reply["link"], self.shown | reply["digests"]

    def drag(self, step: int) -> None:
        self.change("smoothing", 60 + step % 150)

    def drag_alone(self, step: int) -> None:
        """To a picture that nobody has asked for before."""
        self.link = f"{self.link.partition('&')[0]}&level={0.9 + time.time_ns() % 10**9 / 1e11}"
        self.drag(step)

    def drag_large(self, step: int) -> None:
        self.link = f"n=1000000&seed={self.number}"
        self.drag(step % 60 + 40)

    def drag_bare(self, step: int) -> None:
        self.callback("smoothing.value", step % 250, "fit-plot.figure")

    def wander(self, step: int) -> None:
        """Always a sample that the server has not seen, to fill its cache."""
        self.link = f"data=wave&n=300000&seed={time.time_ns() % 10**9}"
        self.drag(step)


def crowd(
    address: str,
    move: Callable[[Client, int], None],
    beside: Callable[[], object] = int,
    clients: int = CLIENTS,
) -> list[object]:
    """Replies per second, and the median and longest wait in ms. Any error stops the run."""
    deadline = time.perf_counter() + SECONDS

    def run(number: int) -> list[float]:
        client, times = Client(address, number), [time.perf_counter()]
        while times[-1] < deadline:
            move(client, 37 * number + len(times))
            times.append(time.perf_counter())
        return [1000 * (end - start) for start, end in itertools.pairwise(times)]

    with ThreadPoolExecutor(clients + 1) as pool:
        other = pool.submit(beside)
        waits = list(itertools.chain(*pool.map(run, range(clients))))
        other.result()
    return [len(waits) / SECONDS, statistics.median(waits), max(waits)]


def _ask_for(address: str, link: str, patience: float) -> tuple[float, str]:
    """The seconds until an answer, and its message. Out of patience, it hangs up."""
    client, start = Client(address, 0), time.perf_counter()
    client.connection.timeout, request = patience, {"changes": [{"name": "open", "value": link}]}
    try:
        message = client.callback("request.data", request, "reply.data")["message"]
    except TimeoutError:
        message = "gave up"
    client.connection.close()
    return time.perf_counter() - start, message


def beside_costly_work(address: str, server: psutil.Process) -> None:
    seeds = itertools.count(2)

    def costly(people: int, patience: float) -> Callable[[], object]:
        def keep_asking(_: int) -> None:
            deadline = time.perf_counter() + SECONDS
            while (left := deadline - time.perf_counter()) > 0:
                _ask_for(address, f"{COSTLY}&seed={next(seeds)}", min(patience, left))

        return lambda: list(ThreadPoolExecutor(people).map(keep_asking, range(people)))

    others: dict[str, Callable[[], object]] = {
        "Nothing": int,
        "One costly picture after another": costly(1, SECONDS),
        "One, reloaded every second": costly(1, 1),
        "Eight at once": costly(8, SECONDS),
    }
    rows = [
        [name, *(w for n in (1, 10) for w in crowd(address, Client.drag_alone, work, n)[1:])]
        for name, work in others.items()
    ]
    waits = ["One visitor: median ms", "longest", "Ten visitors: median ms", "longest"]
    print_table(["Beside", *waits], rows)
    time.sleep(1)
    print(f"A second after they have gone, the server uses {server.cpu_percent(1):.0f}% of a core.")
    seconds, message = _ask_for(address, f"{TOO_COSTLY}&seed={next(seeds)}", 60)
    print(f"Past the limit, in {seconds:.1f} s: {message}\n")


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
        beside_costly_work(address, psutil.Process(process))
    with serving() as (address, process):
        crowd(address, Client.drag_large, clients=5)
        rows = [["Five people", *crowd(address, Client.drag_large, clients=5)]]
        print_table(["A million rows each", "Replies/s", "Median ms", "Longest ms"], rows)
        memory = []
        for _ in range(LONG_RUN_ROUNDS):
            crowd(address, Client.wander, clients=4)
            memory.append(psutil.Process(process).memory_info().rss / 1e6)
        header = [f"{SECONDS * (done + 1)} s" for done in range(LONG_RUN_ROUNDS)]
        print_table(["New 300,000-row samples for", *header], [["Server MB", *memory]])
