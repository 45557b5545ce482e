"""Uploads on disk, by token. Several workers or machines may share the folder.

The browser that sent a file holds a secret, from which the token follows. The token reads the
file, and only the secret removes it, so sharing the token gives away no more than it must.
"""

import hashlib
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from smoothers import InputError

HOURS_KEPT = 24
MOST_BYTES = 2_000_000_000
MOST_FILES = 2_000
_TOKEN = re.compile("[0-9a-f]{32}")


class Expired(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This link needs a file that is not here: uploads are private, and are kept for "
            f"{HOURS_KEPT} hours. Open the file again; your settings are kept."
        )


def token_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


class File(NamedTuple):
    path: Path
    name: str  # As its owner knows it.


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, name: str, body: IO[bytes], size: int) -> str:
        """Store a file and return its secret. A full folder refuses; it never evicts another's."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        sizes = self.sweep()
        if sum(sizes) + size > MOST_BYTES or len(sizes) >= 2 * MOST_FILES:
            raise InputError(
                "The server has no room for this file. Remove an upload, or try later."
            )
        secret = secrets.token_hex(16)
        path = self.folder / token_of(secret)
        with open(path, "xb", opener=_private) as file:
            shutil.copyfileobj(body, file, 1 << 20)
        with open(path.with_suffix(".name"), "xb", opener=_private) as file:
            file.write(name[:120].encode(errors="replace"))
        return secret

    def find(self, token: str) -> File:
        path = self.folder / token
        with suppress(FileNotFoundError):
            if _TOKEN.fullmatch(token) and not _is_old(path.stat()):
                return File(path, path.with_suffix(".name").read_text("utf-8"))
        raise Expired

    def remove(self, secret: str) -> Path:
        path = self.folder / token_of(secret)
        path.unlink(missing_ok=True)
        path.with_suffix(".name").unlink(missing_ok=True)
        return path

    def sweep(self) -> list[int]:
        """Delete what has expired, and give the sizes of the rest."""
        sizes = []
        for path in self.folder.glob("*"):
            with suppress(FileNotFoundError):  # Another worker may be sweeping too.
                if not _TOKEN.fullmatch(path.stem):
                    continue
                if _is_old(status := path.stat()):
                    path.unlink()
                else:
                    sizes.append(status.st_size)
        return sizes


def _is_old(status: os.stat_result) -> bool:
    return time.time() - status.st_mtime > HOURS_KEPT * 3600


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
