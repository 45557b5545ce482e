import gzip
import io
import json
import os
import re
import socket
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.driving import ROOT, SERVE, serving
from benchmarks.load import Client
from callbacks.server import uploads
from smoothers.data import MAX_BYTES

TABLE = b"a,b\n" + b"".join(b"%d,%d\n" % (i * i, i % 7) for i in range(40))


@pytest.fixture
def client(tmp_path):
    from app import create_app

    return create_app(uploads=tmp_path / "uploads").server.test_client()


def test_health_compression_caching_and_policy(client):
    assert client.get("/health").status_code == 200
    page = client.get("/")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe-eval" not in page.headers["Content-Security-Policy"]
    for script in re.findall(
        r'<script src="([^"]*(?:live\.js|dash_renderer|plotly-)[^"]*)"', page.text
    ):
        response = client.get(script, headers={"Accept-Encoding": "gzip, deflate"})
        assert response.cache_control.max_age > 10**7
        assert response.headers["Content-Encoding"] in ("gzip", "deflate")
    assert (
        len(gzip.decompress(client.get("/_dash-layout", headers={"Accept-Encoding": "gzip"}).data))
        > 1000
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example"},
    ],
)
def test_another_website_cannot_post(client, tmp_path, headers):
    assert client.post("/upload", data=TABLE, headers=headers).status_code == 403
    assert list(tmp_path.glob("uploads/*")) == []


def test_another_website_cannot_read(client):
    assert client.get("/", headers={"Host": "rebound.example:8050"}).status_code == 403
    assert (
        "Access-Control-Allow-Origin"
        not in client.get("/", headers={"Origin": "http://elsewhere.example"}).headers
    )


def test_uploads_are_private_and_only_their_owner_removes_them(client, tmp_path):
    keys = client.post(
        "/upload?name=../a.csv", data=TABLE, headers={"Origin": "http://localhost"}
    ).json
    folder = tmp_path / "uploads"
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()]} == {0}
    client.post("/remove", data={"secret": keys["token"]})
    assert (
        client.post("/download/rows", data={"link": "data=upload", **keys}).text.count("\n") == 41
    )
    client.post("/remove", data=keys)
    assert list(folder.iterdir()) == []
    assert client.post("/download/rows", data={"link": "data=upload", **keys}).status_code == 422


def test_limits_refuse_and_leave_nothing_behind(client, tmp_path, monkeypatch):
    huge = client.post(
        "/upload",
        input_stream=io.BytesIO(TABLE),
        environ_overrides={"CONTENT_LENGTH": str(MAX_BYTES + 1)},
    )
    assert (huge.status_code, "250 MB" in huge.json["error"]) == (413, True)
    assert client.post("/upload", data=b"\x89PNG\r\n\x1a\n\0\0").status_code == 422
    assert list(tmp_path.glob("uploads/*")) == []
    monkeypatch.setattr(uploads, "MOST_BYTES", len(TABLE) + 100)
    assert client.post("/upload", data=TABLE).status_code == 200
    assert "no room" in client.post("/upload", data=TABLE).json["error"]
    assert client.post("/_dash-update-component", json={"a": "b" * 2_000_000}).status_code == 413


def test_importing_the_app_makes_no_folder_and_starts_no_thread(tmp_path):
    script = (
        "import threading, app; print(threading.active_count());"
        "app.server.test_client().get('/health'); print(threading.active_count())"
    )
    settings = os.environ | {"SMOOTHSCOPE_UPLOADS": str(tmp_path / "uploads")}
    ran = subprocess.run(
        [sys.executable, "-c", script], env=settings, cwd=ROOT, capture_output=True
    )
    assert ran.stdout.split() == [b"1", b"2"]
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_and_a_missing_file_get_plain_messages():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = subprocess.run([*SERVE, str(taken.getsockname()[1])], capture_output=True, text=True)
    missing = subprocess.run([*SERVE, "0", "nowhere.csv"], capture_output=True, text=True)
    for result, words in [(busy, "--port"), (missing, "nowhere.csv")]:
        assert (result.returncode, words in result.stderr, "Traceback" in result.stderr) == (
            1,
            True,
            False,
        )


@pytest.mark.skipif(os.name != "posix", reason="gunicorn needs POSIX")
def test_two_workers_at_a_sub_path_share_uploads(tmp_path):
    log = tmp_path / "access.log"
    command = [
        *(sys.executable, "-m", "gunicorn", "app:server", "--workers=2", "--bind=127.0.0.1:0"),
        *("--error-logfile=/dev/stdout", f"--access-logfile={log}", "--access-logformat=%(p)s"),
    ]
    with serving(command, DASH_URL_BASE_PATHNAME="/tools/smooth/") as (address, _):
        address += "tools/smooth/"
        with urllib.request.urlopen(address) as page:
            assert 'src="/tools/smooth/assets/live.js' in page.read().decode()
        token = Client(address, 0).post("upload", TABLE, "text/csv")["token"]

        def visit(number):
            client = Client(address, number)
            client.change("upload", False, token)
            return json.dumps(client.shown["panel.curve.data"])

        with ThreadPoolExecutor(4) as pool:
            pictures = set()
            for _ in range(50):
                pictures |= set(pool.map(visit, range(4)))
                if len(set(log.read_text().split()[2:])) == 2:
                    break
    assert (len(pictures), len(set(log.read_text().split()[2:]))) == (1, 2)
