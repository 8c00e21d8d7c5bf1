"""The docs point only at things that exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
INDEX = ROOT / "docs/README.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

FOLDERS = "accounts|baccarat|benchmarks|casino|deploy|docs|requirements|scripts|templates|tests"
REPOSITORY_PATH = re.compile(rf"(?<![\w./-])(?:{FOLDERS})/[\w./-]*")
MADE_BY_THE_READER = {"tests/release/v2"}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\((?!https?://)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path if path else page).resolve(), anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)} links to {target}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_path_that_is_named_exists():
    missing = [
        f"{page.relative_to(ROOT)} names {path}"
        for page in PAGES
        for path in REPOSITORY_PATH.findall(re.sub(r"\]\([^)]*\)", "", page.read_text()))
        if not (ROOT / path.rstrip(".")).exists() and path not in MADE_BY_THE_READER
    ]
    assert missing == []


def test_the_index_lists_every_page():
    pages = {page.resolve() for page in INDEX.parent.rglob("*.md") if page != INDEX}
    assert pages - {target for target, _ in links(INDEX)} == set()
