"""The controls that say what kind of thing y is. Each shows only where y leaves a choice."""

from layouts.controls.control import Control, Options
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.source import Source
from smoothers import FAMILIES
from smoothers.analysis import cached
from smoothers.data import possible_totals


@cached()
def _totals(source: Source, y: str) -> list[str]:
    return possible_totals(source.frame, y)


def _families(scene: Scene) -> Options:
    dataset = scene.unedited.dataset
    is_open = scene.state.data in OWN_DATA or dataset.family != "gaussian"
    is_set = scene.state.family in FAMILIES
    if scene.state.logy or not (is_set or (is_open and len(dataset.possible_families) > 1)):
        return {}
    detected = FAMILIES[dataset.family].title
    return {"auto": f"Detected: {detected.lower()}"} | {
        name: FAMILIES[name].title for name in dataset.possible_families
    }


def _family(scene: Scene) -> str:
    is_detected = scene.state.family not in FAMILIES and scene.family == scene.dataset.family
    return "auto" if is_detected else scene.family


def _total_options(scene: Scene) -> Options:
    source, is_own = scene.source, scene.state.data in OWN_DATA
    names = _totals(source, scene.state.y or source.y) if is_own else []
    offered = {"": "No total"} | dict(zip(names, names, strict=True))
    return offered if names or scene.state.total else {}


def _answers(scene: Scene) -> Options:
    is_open = scene.state.data in OWN_DATA or scene.state.yes
    return {word: word for word in scene.dataset.answers} if is_open else {}


OUTCOME = (
    Control("yes", "Chance of", "menu", _answers, _answers, lambda s: s.dataset.answers[0]),
    Control("total", "Out of", "menu", _total_options, _total_options),
    Control("family", "Kind of y", "menu", _families, _families, _family),
)
