"""The settings that a method offers besides its smoothing. Each gets a control and a link key."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Setting:
    """One of a method's fields, offered on the page. Use `Menu`, `Number` or `Switch`.

    Parameters
    ----------
    field : str
        The name of the field.
    label : str
        The words on its control.
    key : str, optional
        Its key in a link, if the field's name is one that the page already uses.
    """

    field: str
    label: str
    _: KW_ONLY
    key: str = ""


@dataclass(frozen=True)
class Menu(Setting):
    """A setting with a few choices.

    Parameters
    ----------
    field, label, key
        As for `Setting`.
    choices : tuple of str or of int
        What may be chosen. A smoother refuses any other value.
    """

    choices: tuple[str, ...] | tuple[int, ...]


@dataclass(frozen=True)
class Number(Setting):
    """A setting that is typed. Left empty, it takes the field's default.

    Parameters
    ----------
    field, label, key
        As for `Setting`.
    low, high : float
        The range that the page accepts.
    whole : bool
        Whether it must be a whole number.
    """

    low: float
    high: float
    whole: bool = False


@dataclass(frozen=True)
class Switch(Setting):
    """A setting that is on or off.

    Parameters
    ----------
    field, label, key
        As for `Setting`.
    with_automatic : bool
        Whether None means on when the default rule chooses the smoothing, and off otherwise.
    """

    with_automatic: bool = False
