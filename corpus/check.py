"""Builds a module from each library's own headers, does a task with it from Python, and prints a table."""

import argparse
import os
import re
import resource
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LEAST_USABLE = 0.95
MOST_SECONDS = 30


@dataclass
class Row:
    title: str
    command: str
    seconds: float = 0
    cpu_seconds: float = 0
    usable: int = 0
    members: int = 0
    task: str = "not run"

    def shortfalls(self) -> list[str]:
        checks = [
            (self.task == "done", f"its task is {self.task}"),
            (self.usable >= LEAST_USABLE * self.members, f"under {LEAST_USABLE:.0%} of its members are usable"),
            (self.seconds < MOST_SECONDS, f"it took {MOST_SECONDS} s or more to build"),
        ]
        return [f"{self.title}: {fault}" for holds, fault in checks if not holds]

    def __str__(self) -> str:
        share = f"{self.usable} of {self.members} ({self.usable / max(self.members, 1):.1%})"
        times = f"{self.seconds:.1f} | {self.cpu_seconds:.1f}"
        return f"| {self.title} | `{self.command}` | {times} | {share} | {self.task} |"


def cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(name: str, library: dict[str, str], prefix: Path, output: Path) -> Row:
    row = Row(library["title"], " ".join(["ilk build", *library["arguments"].split()]))
    module = output / f"{name}.so"
    module.unlink(missing_ok=True)  # Or the build would find it up to date.

    started, cpu_before = time.monotonic(), cpu_time()
    built = subprocess.run(
        ["bash", "-c", f'{row.command} "$@"', "bash", "-I", prefix / "include", "-L", prefix / "lib", "-o", module],
        env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")},
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    row.seconds, row.cpu_seconds = time.monotonic() - started, cpu_time() - cpu_before
    sys.stderr.write(built.stderr)
    if built.returncode != 0:
        return row

    census = subprocess.check_output(["ilk-census", module], text=True).splitlines()
    unusable = sorted(line for line in census if not line.endswith("\t"))
    (output / f"{name}.unusable.txt").write_text("".join(f"{line}\n" for line in unusable))
    undefined = sum(map(int, re.findall(r"no definition was found for (\d+) symbol", built.stderr)))
    row.members, row.usable = len(census), len(census) - len(unusable) - undefined

    task = subprocess.run([sys.executable, "-P", HERE / "tasks" / f"{name}.py", module], check=False)
    row.task = "done" if task.returncode == 0 else "failing"
    return row


def main() -> int:
    libraries = tomllib.loads((HERE / "libraries.toml").read_text())
    parser = argparse.ArgumentParser(prog="./dev corpus", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these, of: {', '.join(libraries)}")
    parser.add_argument("--prefix", type=Path, required=True, help="where the libraries of environment.yml are")
    parser.add_argument("--output", type=Path, required=True, help="for the modules, and lists of unusable members")
    options = parser.parse_args()
    if unknown := set(options.names) - set(libraries):
        parser.error(f"there is no library called {', '.join(sorted(unknown))}; choose from {', '.join(libraries)}")

    options.output.mkdir(parents=True, exist_ok=True)
    rows = [check(name, libraries[name], options.prefix, options.output) for name in options.names or libraries]
    print("| Library | Command | Seconds | CPU seconds | Usable members | Task |\n|---|---|---|---|---|---|")
    print(*rows, sep="\n")
    shortfalls = [shortfall for row in rows for shortfall in row.shortfalls()]
    for shortfall in shortfalls:
        print(shortfall, file=sys.stderr)
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
