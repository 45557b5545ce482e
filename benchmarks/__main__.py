"""python -m benchmarks [NAME ...]: Markdown tables of timings, each as a ratio from one run."""

import argparse
import importlib

NAMES = ("peers", "scaling", "browser", "sweep", "load", "reading")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
for name in parser.parse_args().names or NAMES:
    if name not in NAMES:
        parser.error(f"{name} is not one of {', '.join(NAMES)}")
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
