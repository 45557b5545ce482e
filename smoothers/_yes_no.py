"""Text with two values, such as yes and no, as ones and zeros."""

from typing import Any, NamedTuple

import numpy as np

from smoothers._arrays import Floats

# Sorting would put these before their opposites, or only by luck after them.
_YES = ("yes", "y", "true", "t", "ja", "j", "oui", "si", "sí", "sim", "present", "positive", "case")
_DENIALS = ("no", "un", "dis")  # As in "non-smoker", "not admitted" and "unemployed".


class YesNo(NamedTuple):
    values: Floats  # NaN where the text is missing.
    yes: str
    no: str

    @property
    def is_plain(self) -> bool:
        """Whether the words themselves say yes and no, as those for two groups do not."""
        return self.yes.casefold() in _YES


def yes_or_no(text: Any, yes: str | None = None) -> YesNo | None:
    """None unless there are just two values, whatever their letter case.

    Unless `yes` or their meaning says which is the one, it is the later in the alphabet, as in R.
    """
    import pandas as pd  # Here, since it takes longer to import than all the rest.

    codes, spellings = pd.Series(text).factorize()
    if len(spellings) > 20:
        return None
    words = [str(spelling).strip().casefold() for spelling in spellings]
    if len(both := sorted(set(words) - {""})) != 2:
        return None

    def affirms(word: str) -> tuple[bool, bool, bool]:
        return word == (yes or "").casefold(), word in _YES, not word.startswith(_DENIALS)

    both.sort(key=affirms)
    numbers = [both.index(word) if word else np.nan for word in words]
    no, yes = (str(spellings[words.index(word)]).strip() for word in both)
    return YesNo(np.array([*numbers, np.nan])[codes], yes, no)
