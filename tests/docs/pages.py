"""Reads the manual's pages. As a script, it writes each of their code blocks to a file under the given folder."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))

FENCE = re.compile(r"^```(?P<language>\w*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^(?P<level>#+) (?P<title>[^\n]*)", re.MULTILINE)


@dataclass
class Block:
    name: str  # PAGE/ANCHOR.LANGUAGE. A section's second block in one language is ANCHOR-2.
    language: str
    line: int
    text: str


def anchor(title):
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def prose(page):
    return FENCE.sub("", page.read_text())


def blocks(page):
    source, section, seen = page.read_text(), "intro", Counter()
    for match in re.finditer(f"{FENCE.pattern}|{HEADING.pattern}", source, FENCE.flags):
        if match["level"]:
            section = "intro" if match["level"] == "#" else anchor(match["title"])
            continue
        language = match["language"] or "text"
        seen[section, language] += 1
        number = "" if seen[section, language] == 1 else f"-{seen[section, language]}"
        line = source.count("\n", 0, match.start("text")) + 1
        yield Block(f"{page.stem}/{section}{number}.{language}", language, line, match["text"])


def extract(folder):
    """Leaves alone the files that are right already, so that an edit to the prose compiles as little as it can."""
    files = {}
    for page in PAGES:
        for block in blocks(page):
            place = f'#line {block.line} "{page}"\n' if block.language in ("c", "cpp") else ""
            files[folder / block.name] = place + block.text
    for stale in set(folder.glob("*/*")) - set(files):
        stale.unlink()
    for file, text in files.items():
        if not file.exists() or file.read_text() != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)


if __name__ == "__main__":
    extract(Path(sys.argv[1]))
