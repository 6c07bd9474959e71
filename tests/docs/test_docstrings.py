"""Every public name explains its arguments, and has an example that runs."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import balance as bl
from balance.engine.handles import Decision

ENGINE_ONLY = {
    f"Game.{name}" for name in ["card_list", "figure_names", "label_count", "program", "refreshed", "view_tables"]
}
DOCS = Path(__file__).parents[2] / "docs"
AUTHORS_PAGES = ("card-games.md", "writing-games.md", "writing-bots.md", "step-api.md")
AUTHORS_PAGES += ("how-to/sweep-a-rule.md", "how-to/let-the-bots-adapt.md")
MANUAL = "\n".join((DOCS / page).read_text(encoding="utf-8") for page in AUTHORS_PAGES)


def public_names():
    found = {name: getattr(bl, name) for name in bl.__all__}
    for name in ("games", "report"):  # packages that are also functions
        found[name] = getattr(inspect.getmodule(bl.agents), name)
    found = {name: value for name, value in found.items() if inspect.isfunction(value) or type(value) is type}
    for cls in (bl.Game, bl.Agent, bl.Position, Decision):
        members = {f"{cls.__name__}.{name}": member for name, member in vars(cls).items() if name[0] != "_"}
        found |= {name: m for name, m in members.items() if inspect.isfunction(m) or isinstance(m, property)}
    return {name: value for name, value in found.items() if name not in ENGINE_ONLY}


PUBLIC = public_names()
TRAINING = ("audit", "compare")  # their examples train bots


def arguments(value):
    if isinstance(value, property) or (inspect.isclass(value) and not inspect.isfunction(value.__init__)):
        return []
    return [name for name in inspect.signature(value).parameters if name != "self"]


def explained(docstring):
    """The names that start a line such as `low, high: ...`, or stand in backticks, before the example."""
    prose = inspect.cleandoc(docstring or "").partition(">>>")[0]
    entries = re.findall(r"^\*{0,2}(\w+(?:, \w+)*): \S", prose, re.MULTILINE)
    return {*", ".join(entries).split(", "), *re.findall(r"`(\w+)[`(]", prose)}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_argument_is_explained(name):
    assert set(arguments(PUBLIC[name])) - explained(PUBLIC[name].__doc__) == set()


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in TRAINING)) for name in PUBLIC])
def test_there_is_an_example_and_it_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__ or "", {"__name__": "__main__"}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example)
    assert attempted > 0
    assert failed == 0


def is_for_authors(value):
    return getattr(value, "__module__", "").startswith("balance.engine")


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if is_for_authors(value) and arguments(value)])
def test_the_manual_gives_every_argument_of_the_authors_api(name):
    """In a call written out in full or, for a class, as an option in a table or an example."""
    short = name.rpartition(".")[2]
    calls = " ".join(re.findall(rf"[.`]{short}\(([^\n]*)", MANUAL))
    given = set(re.findall(r"\w+", calls))
    if inspect.isclass(PUBLIC[name]):
        given |= set(re.findall(r"[` ](\w+)=", MANUAL))
    if re.search(rf"@\w+\.{short}\b", MANUAL):
        given.add("function")
    assert set(arguments(PUBLIC[name])) - given == set()


STUDIES = [name for name in bl.__all__ if inspect.isfunction(value := getattr(bl, name)) and not is_for_authors(value)]


@pytest.mark.parametrize("name", STUDIES)
def test_the_manual_gives_every_argument_of_a_study_as_a_keyword_or_an_option(name):
    pages = " ".join(page.read_text(encoding="utf-8") for page in DOCS.rglob("*.md"))
    calls = " ".join(re.findall(rf"\b{name}\(([^\n]*)", pages))
    given = {*re.findall(r"\w+", calls), *(word.replace("-", "_") for word in re.findall(r"--([\w-]+)", pages))}
    assert set(arguments(getattr(bl, name))) - given - {"options"} == set()
