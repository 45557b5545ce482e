"""One colour per meaning, in each theme, and the sizes for a desk or a lecture room."""

from dataclasses import dataclass

# Light, then dark. assets/theme.css holds the page's own.
_COLOURS = {
    "ink": ("#1c2430", "#e6eaf0"),
    "muted": ("#5b6675", "#a3adbb"),
    "paper": ("#ffffff", "#171c24"),
    "data": ("#8792a2", "#7f8b9c"),
    "fit": ("#0b62b8", "#62aefc"),
    "probe": ("#d96c00", "#ffab40"),
    "negative": ("#7a3fc4", "#c39bff"),
    "bias": ("#c7315f", "#ff7fa3"),
    "variance": ("#00897b", "#3fd0be"),
    "loocv": ("#54309c", "#b79cf5"),
    "gcv": ("#6e8700", "#b5d44a"),
    "test": ("#8a5a2b", "#d9ad7c"),
}
# None is the probe's orange. Curves differ in dash and points in shape as well.
_SERIES = [
    ("#b2182b", "#ff7b72"),
    ("#0072b2", "#56b4e9"),
    ("#009e73", "#35d6a7"),
    ("#9257d6", "#d2a8ff"),
    ("#9c7a00", "#f0e442"),
    ("#3d3d3d", "#d0d0d0"),
    ("#2fa3d6", "#a8dcf7"),
    ("#cc79a7", "#ee9fcb"),
]
_DASHES = [
    "12px,4px",
    "solid",
    "7px,3px,2px,3px",
    "3px,3px",
    "18px,5px",
    "6px,6px",
    "12px,3px,2px,3px",
]
_SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x"]


@dataclass(frozen=True)
class Style:
    dark: bool = False
    large: bool = False
    live: bool = True  # Drawn on the page, and not for export.
    hidden: tuple[str, ...] = ()  # The names of the layers to leave out.

    @property
    def zoom(self) -> float:
        return 1.35 if self.large else 1

    def colour(self, meaning: str | int, opacity: float = 1) -> str:
        """The colour of a meaning, or of the n-th of several curves."""
        red, green, blue = self.rgb(meaning)
        return f"rgba({red},{green},{blue},{opacity:.2f})"

    def rgb(self, meaning: str | int) -> bytes:
        pair = _COLOURS[meaning] if isinstance(meaning, str) else _SERIES[meaning % len(_SERIES)]
        light, dark = pair
        return bytes.fromhex((dark if self.dark else light).removeprefix("#"))


def dash_of(place: int) -> str:
    return _DASHES[place % len(_DASHES)]


def symbol_of(place: int) -> str:
    return _SYMBOLS[place % len(_SYMBOLS)]
