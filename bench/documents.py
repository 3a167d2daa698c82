"""Runs the rows of json/, and `from_json` and `ilk json` beside Python's json, on three well-known files."""

import importlib
import json
import os
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from native import NativeSuite
from suite import BenchError, Row

ROOTS = {"twitter": "Twitter", "citm_catalog": "Catalog", "canada": "Canada"}
OTHER_SHAPES = ["read_small", "write_small", "read_large", "write_large", "read_reversed"]
GROWTH = ["read_growth", "write_growth"]
COMMAND = "json_command"
COMMAND_REPETITIONS = 10


def values_in(document: str | bytes) -> object:
    """An optional field is written as null where the file may have had no key."""
    return json.loads(document, object_hook=lambda found: {k: v for k, v in found.items() if v is not None})


def best_of_turns(workload: str, peers: Mapping[str, Callable[[], object]], turns: int, size: int) -> Iterator[Row]:
    """Each peer's least time for one of `size` bytes."""
    times = [[timeit.timeit(run, number=1) for run in peers.values()] for _ in range(turns)]
    for peer, own in zip(peers, zip(*times, strict=True), strict=True):
        yield Row(workload, peer, min(own) * 1e9 / size, "ns/op")


@dataclass
class JsonSuite(NativeSuite):
    data: Path

    def workloads(self) -> Sequence[str]:
        on_files = [f"{action}_{name}" for action in ("read", "write", "py_read") for name in ROOTS]
        return [*on_files, *OTHER_SHAPES, *GROWTH, COMMAND]

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        if missing := [file for name in ROOTS if not (file := self._file(name)).is_file()]:
            print(f"skipping {', '.join(workloads)}: there is no {missing[0]}; see --data", file=sys.stderr)
            return
        for workload in workloads:
            if workload == COMMAND:
                rows = self._run_command()
            else:
                rows = self._run_in_python(workload) if workload.startswith("py_") else self._run_one(workload)
            yield from (row._replace(value=1000 / row.value, unit="MB/s") for row in rows)

    def _run_in_python(self, workload: str) -> Iterator[Row]:
        """Each side starts from the file's bytes, and frees what it has made. They take turns."""
        sys.path.insert(0, str(self.build_dir / "python"))
        ilk = importlib.import_module("ilk")
        name = workload.removeprefix("py_read_")
        root = getattr(ilk.load(self.build_dir / "lib" / "corpus.so").corpus, ROOTS[name])
        text = self._file(name).read_bytes()
        readers = {"ilk": lambda: ilk.from_json(root, text), "json": lambda: json.loads(text)}
        if values_in(ilk.to_json(ilk.from_json(root, text))) != values_in(text):
            raise BenchError(f"{workload}: wrong result")
        return best_of_turns(workload, readers, self.repetitions, len(text))

    def _run_command(self) -> Iterator[Row]:
        """A whole process, which reads twitter.json and prints it indented into a pipe."""
        file = self._file("twitter")
        module = self.build_dir / "lib" / "corpus.so"
        commands: dict[str, list[str | Path]] = {
            "ilk": [self.build_dir / "bin" / "ilk", "json", module, "corpus::Twitter", file],
            "json_tool": [sys.executable, "-m", "json.tool", "--indent=2", "--no-ensure-ascii", file],
        }
        printers = {peer: partial(subprocess.check_output, command) for peer, command in commands.items()}
        if any(values_in(printed()) != values_in(file.read_bytes()) for printed in printers.values()):
            raise BenchError(f"{COMMAND}: wrong result")
        return best_of_turns(COMMAND, printers, min(self.repetitions, COMMAND_REPETITIONS), file.stat().st_size)

    def _file(self, name: str) -> Path:
        return self.data / "json-bench" / f"{name}.json"

    def _output(self, *options: str) -> str:
        program = self.build_dir / "bin" / "ilk-bench-json"
        return subprocess.check_output([program, *options], env={**os.environ, "ILK_DATA": str(self.data)}, text=True)
