"""Times ilk beside its peers. Rows go to standard output, and ratios against the targets to standard error."""

import argparse
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from describing import DescribingSuite
from documents import JsonSuite
from native import CPythonSuite, NativeSuite
from scripting import ScriptingSuite
from suite import BenchError, Row, Suite

TARGETS = Path(__file__).with_name("targets.toml")
DATA = os.environ.get("ILK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")

C_EXTRA_NS = 2  # How much longer than from C++ an operation may take through the C API.


def is_ours(row: Row) -> bool:
    return row.peer == "ilk" or row.peer.startswith("ilk_")


def summary(rows: Sequence[Row]) -> Iterator[str]:
    """Compares each of our rows with its target's peer, or else with the best peer that is not the floor."""
    targets = tomllib.loads(TARGETS.read_text())
    for ours in filter(is_ours, rows):
        peers = {row.peer: row.cost for row in rows if row.workload == ours.workload and not is_ours(row)}
        peers.pop("floor", None)
        if not peers:
            continue
        if ours.peer == "ilk_c":
            extra = ours.value - next(row.value for row in rows if (row.workload, row.peer) == (ours.workload, "ilk"))
            verdict = f"target {C_EXTRA_NS} ns  {'met' if extra <= C_EXTRA_NS else 'SHORT'}"
            yield f"{ours.workload:26}{ours.peer:12}{extra:+5.1f}ns {'ilk':15}{verdict}"
            continue
        target = targets.get(ours.workload)
        peer = target["peer"] if target else min(peers, key=peers.__getitem__)
        ratio = peers[peer] / ours.cost
        verdict = f"target {target['ratio']:3g}x  {'met' if ratio >= target['ratio'] else 'SHORT'}" if target else ""
        yield f"{ours.workload:26}{ours.peer:12}{ratio:6.2f}x {peer:15}{verdict}".rstrip()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="what to run (default: all)")
    parser.add_argument("--list", action="store_true", help="name the workloads and stop")
    parser.add_argument("--repetitions", type=positive, default=150, help="short runs to take the best of (150)")
    parser.add_argument("--classes", type=positive, default=100, help="classes for the cost of describing (100)")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder that has json-bench/ (../shared/data)")
    parser.add_argument("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def main() -> None:
    parser = argument_parser()
    options = parser.parse_intermixed_args()
    suites: list[Suite] = [
        NativeSuite(options.build_dir, options.repetitions),
        CPythonSuite(options.build_dir, options.repetitions),
        ScriptingSuite(options.build_dir, options.repetitions),
        JsonSuite(options.build_dir, options.repetitions, options.data),
        DescribingSuite(options.build_dir, options.classes),
    ]

    known = [workload for suite in suites for workload in suite.workloads()]
    if options.list:
        print(*known, sep="\n")
        return
    if unknown := [workload for workload in options.workloads if workload not in known]:
        parser.error(f"no workload is called {unknown[0]}; --list names them")

    rows = []
    wanted = options.workloads or known
    for suite in suites:
        if chosen := [workload for workload in suite.workloads() if workload in wanted]:
            for row in suite.run(chosen):
                print(row.workload, row.peer, f"{row.value:.3f}", row.unit, sep="\t", flush=True)
                rows.append(row)
    print("", *summary(rows), sep="\n", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
