"""Describes how far a transfer has come: the bytes done, the rate and the time left."""

import threading
import time
from collections.abc import Callable

_SECONDS_BETWEEN = 0.5
_SMALLEST_SAMPLE = 1_000_000  # bytes


class ByteProgress:
    """Calls `show` with text like `pushing (1.20 of 2.60 GB, 85 MB/s, 16 s left)`. Any thread may use it."""

    def __init__(
        self, action: str, total: int, show: Callable[[str], None], seconds_between: float | None = None
    ) -> None:
        self.action, self.total, self.show = action, total, show
        self._seconds_between = seconds_between or _SECONDS_BETWEEN
        self._done, self._lock = 0, threading.Lock()
        self._start = self._shown = time.monotonic()

    def advance(self, count: int) -> None:
        with self._lock:
            self._done += count
            now = time.monotonic()
            if self._done <= min(self.total / 1000, _SMALLEST_SAMPLE):  # too little to tell the rate from
                self._start = self._shown = now
            elif now - self._shown >= self._seconds_between:
                self._shown = now
                self.show(f"{self.action} ({describe(self._done, self.total, now - self._start)})")


def describe(done: int, total: int, seconds: float) -> str:
    total, rate = max(done, total), done / seconds  # the total may be an estimate
    left = (total - done) / rate
    amount = (
        f"{done / 1e9:.2f} of {total / 1e9:.2f} GB"
        if total >= 1e9
        else f"{done / 1e6:.0f} of {total / 1e6:.0f} MB"
    )
    wait = f"{left:.0f} s" if left < 120 else f"{left / 60:.0f} min"
    return f"{amount}, {rate / 1e6:.{1 if rate < 1e7 else 0}f} MB/s, {wait} left"
