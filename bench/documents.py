"""Runs the rows of json/, on the three files that JSON libraries are usually compared on."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from native import NativeSuite
from suite import Row

ROOTS = {"twitter": "Twitter", "citm_catalog": "Catalog", "canada": "Canada"}


@dataclass
class JsonSuite(NativeSuite):
    data: Path

    def workloads(self) -> Sequence[str]:
        return [f"{action}_{name}" for action in ("read", "write") for name in ROOTS]

    def run(self, workloads: Sequence[str]) -> Iterator[Row]:
        if missing := [file for name in ROOTS if not (file := self._file(name)).is_file()]:
            print(f"skipping {', '.join(workloads)}: there is no {missing[0]}; see --data", file=sys.stderr)
            return
        for row in super().run(workloads):
            yield row._replace(value=1000 / row.value, unit="MB/s")

    def _file(self, name: str) -> Path:
        return self.data / "json-bench" / f"{name}.json"

    def _output(self, *options: str) -> str:
        program = self.build_dir / "bin" / "ilk-bench-json"
        return subprocess.check_output([program, *options], env={**os.environ, "ILK_DATA": str(self.data)}, text=True)
