"""Checks that no link in the manual is broken, and that no code in it goes untested."""

import re
from pathlib import Path

import pytest
from pages import HEADING, PAGES, README, ROOT, anchor, blocks, prose

TESTS = [*Path(__file__).parent.glob("*.c*"), ROOT / "tests/python/test_manual.py"]
# The tutorial is followed as a whole, and the page for developers shows the checkout's own tests and benchmarks.
REFERENCE = [page for page in PAGES if page.stem not in ("tutorial", "development")]


@pytest.mark.parametrize("page", REFERENCE, ids=lambda page: page.stem)
def test_each_block_of_code_has_a_test(page):
    source = "".join(test.read_text() for test in TESTS)
    used = re.findall(r'(?:^#include |\brun\(\s*|\bcopy\(BLOCKS / )"(.*?)"', source, re.MULTILINE)
    code = [block.name for block in blocks(page) if block.language in ("c", "cpp", "python")]
    assert [name for name in code if name not in used] == [], "see docs/development.md#code-in-the-manual"


def leads_somewhere(page, link):
    path, _, section = link.partition("#")
    target = page.parent / path if path else page
    if not section or not target.exists():
        return target.exists()
    return section in {anchor(heading["title"]) for heading in HEADING.finditer(prose(target))}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.stem)
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)(\S+?)\)", re.sub(r"`[^`]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []
