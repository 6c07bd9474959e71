import re
import runpy
from pathlib import Path

import pytest

from balance.cli.commands import SECTIONS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted((ROOT / "reports").glob("*.md"))]


def test_the_commands_page_is_current():
    generator = runpy.run_path(str(ROOT / "docs" / "commands.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "run python docs/commands.py"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    """Each link's file and anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    if page.parent.name != "reports":
        assert [(file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_lists_every_page():
    assert set((ROOT / "docs").rglob("*.md")) - {file for file, _ in links(ROOT / "README.md")} == set()


def test_the_readmes_path_is_the_first_group_of_commands():
    steps = re.findall(r"^\| \d\. .*`balance (\w+)", prose(ROOT / "README.md"), re.MULTILINE)
    assert tuple(steps) == next(iter(SECTIONS.values()))
