"""A step's words, and the checks that read the numbers in them."""

import re

import numpy as np

NUMBER = r"(−?[0-9]+(?:[.,][0-9]+)*)"
# A formula without decimals, or a name such as “degree 2”, quotes no result.
NO_RESULT = re.compile(r"[Dd]egrees? [0-3](?: and [0-3])?|Degree to [0-3]|Lag 1")
CHECKS = {}


def prose(step):
    return " ".join(f"{step.text} {step.question} {step.answer}".split())


class Text:
    """A step's words, with a record of the numbers that no check has read yet."""

    def __init__(self, words):
        self.words = self.unread = words.replace("*", "")

    def _quoted(self, phrase):
        found = re.search(NUMBER.join(map(re.escape, phrase.split("{}"))), self.words)
        assert found, f"The text no longer says “{phrase}”."
        start, end = found.span()
        self.unread = self.unread[:start] + re.sub("[0-9]", "_", found[0]) + self.unread[end:]
        return [number.replace("−", "-").replace(",", "") for number in found.groups()]

    def number(self, phrase):
        (quoted,) = self._quoted(phrase)
        return float(quoted)

    def says(self, phrase, *values):
        """Each {} is its value, rounded. A single digit stands for an exact value."""
        for quoted, value in zip(self._quoted(phrase), values, strict=True):
            places = 3 if len(quoted) == 1 else len(quoted.partition(".")[2])
            assert float(quoted) == round(float(value), places), f"“{phrase}”: it is {value}."

    def claims(self, phrase, holds):
        self.says(phrase)
        assert np.all(holds), f"“{phrase}” is not true."

    @property
    def unchecked(self):
        plain = re.sub(
            r"\$[^$]+\$", lambda m: m[0] * bool(re.search(r"\.[0-9]", m[0])), self.unread
        )
        return re.findall(NUMBER, NO_RESULT.sub("", plain))


def checks(key, number):
    return lambda check: CHECKS.setdefault((key, number), check)
