"""Deletes the uploads and the cached results that have expired."""

import time
from threading import Lock, Thread

from callbacks.server.supply import Supply

_SECONDS_APART = 600


class Sweeper:
    def __init__(self, supply: Supply) -> None:
        self._supply, self._started = supply, Lock()

    def start(self) -> None:
        """Only the first call does anything."""
        if self._started.acquire(blocking=False):
            Thread(target=self._keep_sweeping, daemon=True).start()

    def _keep_sweeping(self) -> None:
        while True:
            self._supply.uploads.sweep()
            self._supply.cache.sweep()
            time.sleep(_SECONDS_APART)
