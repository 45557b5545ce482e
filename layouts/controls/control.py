"""A control, declared once: how it is built, and what it shows in a given scene."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from dash import dcc, html

from layouts.scene import Scene
from layouts.state.link import as_text

Kind = Literal["menu", "menus", "buttons", "switch", "slider", "text"]
Options = dict[Any, str]


@dataclass(frozen=True)
class Control:
    """Its key is its id, and the state key or the action that it changes."""

    key: str
    label: str | Callable[[Scene], str]
    kind: Kind
    options: Options | Callable[[Scene], Options] | None = None
    when: Callable[[Scene], Any] = lambda scene: True
    value: Callable[[Scene], Any] | None = None  # By default, the state's own.
    hint: str | Callable[[Scene], str] = ""  # Shown while it is empty.
    steps: tuple[float, float, float] = (0, 1, 1)  # A slider's least, most and step.

    def build(self) -> html.Div:
        """A group named by its label, since Dash's widgets take no ARIA properties themselves."""
        label = self.label if isinstance(self.label, str) else ""
        props: dict[str, Any] = {"data-control": self.key, "aria-labelledby": f"{self.key}-label"}
        title = html.Label(label, id=f"{self.key}-label", htmlFor=self.key)
        return html.Div(
            [title, self._widget(label)], className=f"control {self.kind}", role="group", **props
        )

    def _widget(self, label: str) -> Any:
        match self.kind:
            case "menu" | "menus":
                many = self.kind == "menus"
                return dcc.Dropdown(
                    id=self.key, options=[], multi=many, clearable=many, maxHeight=380
                )
            case "buttons":
                return dcc.RadioItems(id=self.key, options=[], inline=True)
            case "switch":
                return dcc.Checklist(
                    id=self.key, options=[{"label": label, "value": "1"}], value=[]
                )
            case "slider":
                least, most, step = self.steps
                return dcc.Slider(
                    least,
                    most,
                    step,
                    id=self.key,
                    value=least,
                    marks=None,
                    updatemode="drag",
                    allow_direct_input=False,
                )
            case "text":
                return dcc.Input(
                    id=self.key, type="text", debounce=True, value="", autoComplete="off"
                )

    def shows(self, scene: Scene) -> dict[str, Any] | None:
        """Its label and its widget's properties; None while it does not apply."""
        if not self.when(scene):
            return None
        value = scene.state.get(self.key) if self.value is None else self.value(scene)
        props: dict[str, Any] = {"value": self._as_widget(value)}
        if self.options is not None:
            options = {as_text(key): name for key, name in _given(self.options, scene).items()}
            # Dash would clear a value that is not on offer, and report that as a person's change.
            for chosen in props["value"] if self.kind == "menus" else [props["value"]]:
                options.setdefault(chosen, chosen)
            props["options"] = [{"label": name, "value": key} for key, name in options.items()]
            if self.kind in ("menu", "menus"):
                props["searchable"] = len(options) > 15
        if self.hint:
            props["placeholder"] = _given(self.hint, scene)
        return {"label": _given(self.label, scene), "props": props}

    def _as_widget(self, value: Any) -> Any:
        match self.kind:
            case "switch":
                return ["1"] if value else []
            case "menus":
                return list(value)
            case "slider":
                return value
        return "" if value is None else as_text(value)


def _given(declared: Any, scene: Scene) -> Any:
    return declared(scene) if callable(declared) else declared


def named(keys: Iterable[str]) -> dict[str, str]:
    return {key: key.capitalize() for key in keys}
