"""The `ilk` command of a wheel, which starts the program that lies in the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = str(Path(__file__).with_name("bin") / "ilk")
    os.execv(program, [program, *sys.argv[1:]])
