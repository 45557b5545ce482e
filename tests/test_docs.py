import inspect
import re
from pathlib import Path

import pytest

import smoothers
import smoothers.analysis
import smoothers.data
from smoothers.sklearn import SmoothRegressor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["library.md", "questions.md", "files.md", "outcomes.md"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prices.csv").write_text("year;price\n2020;1,5\n2021;n.d.\n2022;2,5\n")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.S)
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def public_names():
    for module in (smoothers, smoothers.analysis, smoothers.data):
        yield from ((name, getattr(module, name)) for name in module.__all__)
    yield "SmoothRegressor", SmoothRegressor


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("smoothers")


def documented_things():
    for name, thing in public_names():
        if is_ours(thing) and (inspect.isclass(thing) or inspect.isfunction(thing)):
            yield name, thing
            for member_name, member in inspect.getmembers(thing) if inspect.isclass(thing) else ():
                function = getattr(member, "fget", getattr(member, "func", member))
                if not member_name.startswith("_") and callable(function) and is_ours(function):
                    yield f"{name}.{member_name}", member


@pytest.mark.parametrize(("name", "thing"), list(documented_things()), ids=lambda n: f"{n!s:.40}")
def test_every_public_name_describes_its_parameters(name, thing):
    words = inspect.getdoc(thing)
    assert words
    assert not words.startswith(f"{name}(")  # What a dataclass gets when it has none.
    if callable(thing) and thing is not smoothers.InputError:
        sections = re.findall(r"(?:Parameters|Attributes)\n-+\n(.*?)(?:\n\n|$)", words, re.S)
        entries = re.findall(r"^\**([\w, ]+?)(?: :.*)?$", "\n".join(sections), re.M)
        described = {one for entry in entries for one in entry.split(", ")} | {"self"}
        given = [one for one in inspect.signature(thing).parameters if not one.startswith("_")]
        assert [one for one in given if one not in described] == []


def test_the_manual_lists_the_analysis_and_names_nothing_that_is_not_exported():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    functions = [
        name
        for name in smoothers.analysis.__all__
        if inspect.isfunction(vars(smoothers.analysis)[name])
    ]
    assert [name for name in functions if f"`{name}" not in manual] == []
    exported = dict(public_names())
    members = {name.partition(".")[2] for name, _ in documented_things()}
    mentioned = set(re.findall(r"`([A-Za-z_]+)[(.]", manual)) - {"smoothers", "fit"}
    assert mentioned - exported.keys() - members == set()


def test_the_method_and_the_panel_in_the_architecture_page_work(visitor):
    names = {}
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    scene = visitor.open("").scene
    assert 4 < names["Resolution"]().fit(scene.sample).df < 12
    assert names["standard_error"].draw(scene).plot.layers == ["spread", "probe"]
