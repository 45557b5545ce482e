"""Time and memory of read_table against pandas.read_csv: python -m benchmarks.reading"""

import tempfile
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from smoothers.data import read_table

ROWS = 1_000_000


def cases() -> Iterator[tuple[str, pd.DataFrame, dict]]:
    """Each file's name and contents, and the settings that pandas needs to write and read it."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame({"x": rng.random(ROWS), "y": rng.normal(size=ROWS)})
    short = numbers.round(4)
    minutes = pd.date_range("2020-01-01", periods=ROWS, freq="min")
    yield "numbers, 17 digits", numbers, {}
    yield "numbers, 4 decimals", short, {}
    yield "decimal commas", short, {"sep": ";", "decimal": ","}
    swap = str.maketrans(",.", ".,")
    grouped = [f"{value:,.2f}".translate(swap) for value in numbers["x"] * 100_000]
    yield "1.234,56", short.assign(y=grouped), {"sep": ";", "decimal": ","}
    yield "numbers and a group", short.assign(group=rng.choice(["north", "south"], ROWS)), {}
    yield "ISO times", short.assign(x=minutes), {}
    yield "day-first times", short.assign(x=minutes.strftime("%d/%m/%Y %H:%M")), {}


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def peak_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    print(f"{ROWS:,} rows. read_csv leaves dates and 1.234,56 as text.\n")
    print("| File | MB | read_csv (s) | read_table (s) | Ratio | Peak memory ÷ file |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, frame, settings in cases():
            frame.to_csv(path, index=False, **settings)
            size, read = path.stat().st_size, partial(read_table, path)
            plain, ours = seconds(partial(pd.read_csv, path, **settings)), seconds(read)
            print(
                f"| {name} | {size / 1e6:.0f} | {plain:.2f} | {ours:.2f} | {ours / plain:.1f} "
                f"| {peak_bytes(read) / size:.1f} |"
            )


if __name__ == "__main__":
    main()
