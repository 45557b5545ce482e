"""What the browser and the server say to each other. assets/live.js is the other end.

A browser test holds the scripts to these fields. layouts/fragments.py describes the fragments.
"""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self, TypedDict, get_origin


class Change(NamedTuple):
    """One thing that a person did."""

    name: str  # A key of the state, an action in changes.py, "open" or "export".
    value: Any


@dataclass(frozen=True)
class Request:
    id: int = 0
    link: str = ""  # The state, as the last reply gave it.
    changes: list[Change] = field(default_factory=list)  # Since then, in order.
    token: str = ""  # Of the upload that this tab may read.
    dragging: bool = False
    shown: dict[str, int] = field(default_factory=dict)  # The digest of each fragment held.

    @classmethod
    def from_json(cls, sent: Any) -> Self:
        """A field that is missing, or of the wrong kind, takes its default."""
        sent = sent if isinstance(sent, dict) else {}
        given = {
            one.name: sent[one.name]
            for one in fields(cls)
            if type(sent.get(one.name)) is (get_origin(one.type) or one.type)
        }
        given["changes"] = [
            Change(str(change.get("name")), change.get("value"))
            for change in given.get("changes", [])
            if isinstance(change, dict)
        ]
        return cls(**given)


@dataclass
class Reply:
    id: int  # The request's.
    link: str
    applied: int  # How many of the changes were dealt with. The browser sends the rest again.
    message: str = ""
    # Those whose digest differs, as one string so that Dash does not walk through it all again.
    fragments: str = "{}"
    digests: dict[str, int] = field(default_factory=dict)
    draft: bool = False  # It must be drawn again when the drag ends.
    busy: bool = False  # Nothing was done. The browser asks again shortly.
    upload: str = ""  # The name of the token's file, if it is still here.
    dialog: list[Any] | None = None
    image: "Image | None" = None


class Image(TypedDict):
    format: str
    figure: dict[str, Any]


# The values of gestures. Places are as Plotly measures its axes, and rows count from 1.


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


class Point(NamedTuple):
    x: float
    y: float


class MovedPoint(NamedTuple):
    row: float
    x: float
    y: float
