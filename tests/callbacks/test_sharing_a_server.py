"""The slow lane, the cache's bound, and the upload folder."""

import errno
import io
import mimetypes
import os
import socket
import sys
import threading
import time
import traceback
import tracemalloc
import urllib.request
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from app import create_app
from benchmarks.driving import SERVE, serving
from callbacks.live import _reply_to
from callbacks.protocol import Change, Request
from callbacks.server import lane as lanes
from callbacks.server.cache import Cache
from callbacks.server.footprint import footprint
from callbacks.server.supply import Supply
from callbacks.server.uploads import Uploads, token_of
from layouts.state.keys import State
from smoothers import InputError
from smoothers.analysis import pause, pausing_for
from tests.visitor import Visitor


@pytest.fixture
def lane(monkeypatch):
    monkeypatch.setattr(lanes, "_QUICK_SECONDS", 0)
    return lanes.Lane()


def test_slow_jobs_take_turns_one_at_a_time_until_their_browsers_go(lane):
    turns, running, endings, gone = [], set(), [], threading.Event()

    def work(name):
        try:
            with lane.job(gone.is_set, 100):
                while True:
                    pause()
                    running.add(name)
                    time.sleep(0.01)
                    turns.append((name, len(running)))
                    running.remove(name)
                    if all([who for who, _ in turns].count(one) > 8 for one in "abc"):
                        gone.set()
        except lanes.Stopped as error:
            endings.append(str(error))

    threads = [threading.Thread(target=work, args=name, daemon=True) for name in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert endings == ["Nobody is waiting for this any more."] * 3
    assert {together for _, together in turns} == {1}
    assert (lane.quick, len(lane.queue)) == (0, 0)


def test_a_job_that_waits_in_the_middle_of_a_fit_holds_up_nobody(shared_supply):
    def is_fitting():
        return "choice" in [frame.name for frame in traceback.extract_stack()]

    paused, done = threading.Event(), threading.Event()

    def wait_there():
        if is_fitting():
            paused.set()
            done.wait(30)

    def slow():
        with pausing_for(wait_there):
            Visitor(shared_supply).open("n=5001")

    threading.Thread(target=slow, daemon=True).start()
    assert paused.wait(30)
    other = threading.Thread(target=Visitor(shared_supply).open, args=["n=5002"], daemon=True)
    other.start()
    other.join(15)
    held_up = other.is_alive()
    done.set()
    assert not held_up


def test_work_past_the_limit_is_undone_and_a_new_page_still_gets_a_picture(lane, shared_supply):
    change = [Change("open", "n=200001&view=compare")]
    with lane.job(lambda: False, most_seconds=0):
        reply = _reply_to(
            Request(link="data=cars", changes=change, shown={"view": 1}), shared_supply
        )
    assert (reply.link, reply.applied, "was stopped" in reply.message) == ("data=cars", 1, True)
    with lane.job(lambda: False, most_seconds=0):
        reply = _reply_to(Request(changes=change), shared_supply)
    assert ("view" in reply.digests, "was stopped" in reply.message) == (True, True)


def test_a_full_lane_asks_the_browser_to_wait(lane, shared_supply, monkeypatch):
    monkeypatch.setattr(lanes, "PLACES", 0)
    with lane.job(lambda: False, 100):
        reply = _reply_to(Request(changes=[Change("open", "seed=4242")]), shared_supply)
    assert (reply.busy, reply.applied) == (True, 0)
    assert Visitor(shared_supply).open("seed=4242").has_drawn_every_panel()


def test_a_samples_footprint_is_the_memory_that_it_holds(tmp_path):
    visitor = Visitor(Supply(Uploads(tmp_path), Cache())).open("n=2000&view=bias")
    tracemalloc.start()
    dataset = visitor.open("n=200000&view=bias&method=adaptive").scene.dataset
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert footprint(dataset) == pytest.approx(held, rel=0.1)


def test_the_cache_stays_within_its_bound_whatever_the_cells_hold(tmp_path):
    text = "x,y,remark\n" + "\n".join(f"{i},{i % 5},{'word ' * 200}{i}" for i in range(3000))
    visitor = Visitor(Supply(Uploads(tmp_path), Cache(20_000_000))).open("").upload(text)
    visitor.change(view="table")
    tracemalloc.start()
    for marker in range(16):
        visitor.change(markers=f"gone{marker}")
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 20_000_000


def test_large_samples_do_not_push_small_ones_out_of_the_cache(tmp_path):
    supply = Supply(Uploads(tmp_path), Cache(100_000_000))
    small = supply.dataset(State(data="mcycle"))
    large = [supply.dataset(State(n=200_000, seed=seed)) for seed in range(5)]
    assert supply.dataset(State(data="mcycle")) is small
    assert supply.dataset(State(n=200_000, seed=0)) is not large[0]


def test_the_sweep_deletes_old_uploads_and_nothing_else(tmp_path):
    uploads, stranger = Uploads(tmp_path), tmp_path / ("ab" * 16)
    stranger.write_text("not ours")
    stranger.with_suffix(".csv").write_text("nor this")
    uploads.save("old.csv", io.BytesIO(b"1"), 1)
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    assert uploads.sweep() == []
    assert sorted(path.suffix for path in tmp_path.iterdir()) == ["", ".csv"]


def test_a_folder_that_is_gone_is_made_again_and_one_that_cannot_be_is_named(tmp_path):
    uploads = Uploads(tmp_path / "deleted" / "too")
    assert uploads.find(token_of(uploads.save("a", io.BytesIO(b"1"), 1))).name == "a"
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="could not store this file: Not a directory"):
        Uploads(tmp_path / "file" / "uploads").save("a", io.BytesIO(b"1"), 1)


def test_a_file_cut_short_or_too_big_for_the_disk_leaves_nothing(tmp_path):
    class FillsTheDisk(io.BytesIO):
        def read(self, size):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for body, words in [(io.BytesIO(b"x,y"), "Only 3 of"), (FillsTheDisk(), "No space left")]:
        with pytest.raises(InputError, match=words):
            Uploads(tmp_path).save("a", body, 9)
    assert list(tmp_path.iterdir()) == []


def test_scripts_keep_their_type_and_a_listed_host_may_have_an_underscore(tmp_path, monkeypatch):
    mimetypes.add_type("text/plain", ".js")
    monkeypatch.setenv("SMOOTHSCOPE_HOSTS", "stats_lab.example")
    client = create_app(uploads=tmp_path).server.test_client()
    script = client.get("/assets/live.js", headers={"Host": "Stats_Lab.example:8050"})
    assert (script.status_code, script.mimetype) == (200, "text/javascript")
    assert client.get("/", headers={"Host": "other_lab.example"}).status_code == 403


@pytest.mark.skipif(sys.platform == "win32", reason="ulimit needs POSIX")
@pytest.mark.parametrize(("limit", "connections"), [("-Sn 256", 600), ("-n 256", 260)])
def test_idle_connections_do_not_shut_out_the_next_tab(limit, connections):
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *SERVE, "0"]
    with serving(command) as (address, _), ExitStack() as idle:
        for _ in range(connections):
            idle.enter_context(socket.create_connection(("127.0.0.1", urlsplit(address).port)))
        with urllib.request.urlopen(f"{address}health", timeout=20) as answer:
            assert answer.status == 200
