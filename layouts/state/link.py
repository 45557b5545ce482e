"""The state as a query string. Links and controls pass through the same parsers."""

from typing import Any
from urllib.parse import parse_qs, urlencode

from layouts.state.keys import KEYS, MOST_REPEATS, State
from smoothers import InputError

LONGEST = 20_000


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, tuple | list):
        return ",".join(map(as_text, value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def parsed(name: str, given: Any) -> Any:
    """A key's value, from a link's text or a control's value. Nothing means the default."""
    if name not in KEYS:
        raise InputError(f"There is no setting “{name:.40}”.")
    default, parse, repeats = KEYS[name]
    if given is None or given == "":
        return default
    try:
        if not repeats:
            return parse(as_text(given))
        if not isinstance(given, list | tuple) or len(given) > MOST_REPEATS:
            raise ValueError(f"at most {MOST_REPEATS} values")
        return tuple(parse(as_text(item)) for item in given)
    except ValueError as error:
        raise InputError(f"{name} cannot be {as_text(given)!r:.40}: it takes {error}.") from None


def reset(state: State, *names: str) -> State:
    return state.but(**{name: KEYS[name].default for name in names})


def from_link(query: str, base: State) -> tuple[State, list[str]]:
    """The state that a link gives, and a note on each value that had to be ignored."""
    if len(query) > LONGEST:
        return base, [f"The link is over {LONGEST:,} characters long, so it was ignored."]
    values, notes = {}, []
    for name, given in parse_qs(query.removeprefix("?")).items():
        try:
            repeats = name in KEYS and KEYS[name].repeats
            values[name] = parsed(name, given if repeats else given[-1])
        except InputError as error:
            notes.append(f"{error} That part of the link was ignored.")
    return base.but(**values), notes[:5]


def to_link(state: State) -> str:
    """Only what differs from the defaults, and always `data`, which marks a link as whole."""
    pairs = []
    for name, key in KEYS.items():
        value = state.get(name)
        if value != key.default or name == "data":
            pairs += [(name, as_text(one)) for one in (value if key.repeats else [value])]
    return urlencode(pairs, safe=",:")
