"""Times ilk beside its peers. Rows go to standard output, and ratios against the targets to standard error."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from comparison import compare
from databases import DatabaseSuite
from describing import DescribingSuite
from documents import JsonSuite
from including import IncludingSuite
from native import CPythonSuite, NativeSuite
from publish import publish
from scripting import ScriptingSuite
from suite import BenchError, Suite

DATA = os.environ.get("ILK_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")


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
    parser.add_argument("--publish", action="store_true", help="write the figures into docs/performance.md")
    parser.add_argument("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def main() -> None:
    parser = argument_parser()
    options = parser.parse_intermixed_args()
    if options.publish and options.workloads:
        parser.error("--publish needs a run of every workload")
    suites: list[Suite] = [
        NativeSuite(options.build_dir, options.repetitions),
        CPythonSuite(options.build_dir, options.repetitions),
        ScriptingSuite(options.build_dir, options.repetitions),
        DatabaseSuite(options.build_dir, options.repetitions),
        JsonSuite(options.build_dir, options.repetitions, options.data),
        DescribingSuite(options.build_dir, options.classes),
        IncludingSuite(),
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

    comparisons = list(compare(rows))
    print(f"\n{'workload':26}{'':12}{'outcome':>9} {'against':15}target", file=sys.stderr)
    for each in comparisons:
        line = f"{each.ours.workload:26}{each.ours.peer:12}{each.outcome:>9} {each.peer.peer:15}{each.verdict}"
        print(line.rstrip(), file=sys.stderr)
    if options.publish:
        publish(comparisons)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
