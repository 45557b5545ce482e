"""How much memory a cached result holds, with all that has since been cached on it."""

import gc
import sys
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd

# These lead to the whole program, or to a table, which its source has counted.
_NOT_FOLLOWED = (type, ModuleType, FunctionType, pd.DataFrame)


def footprint(result: object) -> int:
    seen, total, waiting = {id(result)}, 0, [result]
    while waiting:
        thing = waiting.pop()
        total += sys.getsizeof(thing)  # With an array's values, if it owns them.
        parts = [thing.base] if isinstance(thing, np.ndarray) else gc.get_referents(thing)
        for part in parts:
            if id(part) not in seen and not isinstance(part, _NOT_FOLLOWED):
                seen.add(id(part))
                waiting.append(part)
    return total
