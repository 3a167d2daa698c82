import os
import subprocess
import sys
import textwrap
from pathlib import Path

import ilk
import pytest

MODULES = Path(os.environ["ILK_TEST_MODULES"])


@pytest.fixture(scope="session")
def load():
    """Loads the module that NAME_module.cpp describes."""
    return lambda name: ilk.load(MODULES / f"python_{name}.so")


@pytest.fixture(scope="session")
def run_python():
    """Runs a script in a new interpreter that has `load`, and gives its output once it has ended cleanly."""

    def run(script):
        start = f"import ilk\nload = lambda name: ilk.load(f'{MODULES}/python_{{name}}.so')\n"
        done = subprocess.run(
            [sys.executable, "-c", start + textwrap.dedent(script)], capture_output=True, text=True, timeout=200
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
