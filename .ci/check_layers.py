"""Checks that each layer includes only itself and the layers it is built on, and clients only public headers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT / "include" / "ilk"
PRIVATE = ROOT / "src"

# From the foundation up. Folders on one line may include each other.
LIBRARY = [{"core"}, {"reflect"}, {"objects"}, {"classes"}, {"describe", "module"}]
CLIENTS = {"capi", "json", "sql", "imgui", "python", "tools"}
RANKS = {folder: rank for rank, folders in enumerate([*LIBRARY, CLIENTS]) for folder in folders}
UMBRELLA = ""  # The headers directly in include/ilk, which gather the layers for users.
RANKS[UMBRELLA] = len(LIBRARY)

INCLUDE = re.compile(r'\s*#\s*include\s*[<"](.+?)[>"]')


def layer_of(file: Path) -> str:
    base = next(base for base in (PUBLIC, PRIVATE, ROOT) if file.is_relative_to(base))
    return UMBRELLA if file.parent == PUBLIC else file.relative_to(base).parts[0]


def project_includes(file: Path) -> Iterator[tuple[int, Path]]:
    """Yields the line number and the target of each #include that names a file of this project."""
    for number, line in enumerate(file.read_text().splitlines(), start=1):
        if match := INCLUDE.match(line):
            candidates = (folder / match[1] for folder in (file.parent, PUBLIC.parent, PRIVATE))
            if header := next((path.resolve() for path in candidates if path.is_file()), None):
                yield number, header


def violations(file: Path) -> Iterator[str]:
    name, layer = file.relative_to(ROOT), layer_of(file)
    if layer not in RANKS:
        yield f"{name}: is in no layer"
        return
    for number, header in project_includes(file):
        target = layer_of(header)
        where = f"{name}:{number}: includes {header.relative_to(ROOT)}"
        needs_public = file.is_relative_to(PUBLIC) or (layer in CLIENTS and target != layer)
        if RANKS.get(target, len(RANKS)) > RANKS[layer]:
            yield f"{where}, which {layer or 'an umbrella header'} is not built on"
        elif needs_public and not header.is_relative_to(PUBLIC):
            yield f"{where}, which is private"


def main() -> int:
    folders = [PUBLIC, PRIVATE, *(ROOT / client for client in CLIENTS)]
    files = sorted(
        file for folder in folders for file in folder.rglob("*") if file.suffix in {".c", ".cpp", ".h", ".hpp"}
    )
    found = [violation for file in files for violation in violations(file)]
    for violation in found:
        print(violation, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
