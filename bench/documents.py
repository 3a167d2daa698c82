"""Runs the rows of json/, and `from_json` beside `json.loads`, on three well-known files."""

import importlib
import json
import os
import subprocess
import sys
import timeit
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from native import NativeSuite
from suite import BenchError, Row

ROOTS = {"twitter": "Twitter", "citm_catalog": "Catalog", "canada": "Canada"}
OTHER_SHAPES = ["read_small", "write_small", "read_large", "write_large", "read_reversed"]


@dataclass
class JsonSuite(NativeSuite):
    data: Path

    def workloads(self) -> Sequence[str]:
        return [f"{action}_{name}" for action in ("read", "write", "py_read") for name in ROOTS] + OTHER_SHAPES

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        if missing := [file for name in ROOTS if not (file := self._file(name)).is_file()]:
            print(f"skipping {', '.join(workloads)}: there is no {missing[0]}; see --data", file=sys.stderr)
            return
        for workload in workloads:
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

        def values_in(document: str | bytes) -> object:
            return json.loads(document, object_hook=lambda found: {k: v for k, v in found.items() if v is not None})

        if values_in(ilk.to_json(ilk.from_json(root, text))) != values_in(text):
            raise BenchError(f"{workload}: wrong result")
        turns = [[timeit.timeit(read, number=1) for read in readers.values()] for _ in range(self.repetitions)]
        for peer, times in zip(readers, zip(*turns, strict=True), strict=True):
            yield Row(workload, peer, min(times) * 1e9 / len(text), "ns/op")

    def _file(self, name: str) -> Path:
        return self.data / "json-bench" / f"{name}.json"

    def _output(self, *options: str) -> str:
        program = self.build_dir / "bin" / "ilk-bench-json"
        return subprocess.check_output([program, *options], env={**os.environ, "ILK_DATA": str(self.data)}, text=True)
