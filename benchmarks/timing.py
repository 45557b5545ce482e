"""What the benchmarks share: data, a clock and a table."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from smoothers.analysis import Floats

DESIGNS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "uniform": lambda random, n: random.random(n),
    "log-normal": lambda random, n: random.lognormal(size=n) / 8,
    "tied": lambda random, n: random.integers(0, 60, n) / 60,
    "clustered": lambda random, n: random.integers(0, 8, n) / 8 + random.normal(0, 0.01, n),
    "outlier": lambda random, n: np.append(random.random(n - 1), 1000),
}


def data(n: int, design: str = "uniform") -> tuple[Floats, Floats]:
    """Unsorted rows from a damped sine."""
    random = np.random.default_rng(2027)
    x = DESIGNS[design](random, n)
    return x, np.sin(12 * (x + 0.2)) / (3 * (x + 0.2)) + random.normal(0, 0.3, n)


def milliseconds(work: Callable[[float], object], repeats: int = 9) -> float:
    """The median time. `work` gets a new factor near 1 each time, so that no cache can answer."""
    times = []
    for repeat in range(repeats):
        start = time.perf_counter()
        work(1 + (repeat + 1) / 97)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{c:,.{int(c < 100)}f}" if isinstance(c, float) else str(c) for c in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
