"""Installs ilk in each supported way, from a clone of the last commit that is deleted before anything is used."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent

# What is checked is where things are found, so nothing is optimised. Equal options let ccache share the builds.
QUICK = ["-GNinja", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_UNITY_BUILD=ON"]
PIP_OPTIONS = ["--no-build-isolation", "--no-index", "--no-cache-dir", "-Ccmake.build-type=None", "-Cbuild-dir=build"]


def run(*command, **options):
    """Gives the standard output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{done.args}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, *QUICK, *options)
    run("cmake", "--build", folder)
    return folder


@contextlib.contextmanager
def clone(folder):
    run("git", "init", "--quiet", "--initial-branch=main", folder)
    run("git", "-C", folder, "pull", "--quiet", CHECKOUT, "HEAD")
    yield folder
    shutil.rmtree(folder)


class Venv:
    """It sees this Python's pip, scikit-build-core and mypy."""

    def __init__(self, folder):
        run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
        self.python = folder / "bin/python"
        self.ilk = folder / "bin/ilk"
        self.packages = Path(self.execute("import sysconfig; print(sysconfig.get_path('platlib'))").strip())

    def execute(self, code, *arguments):
        return run(self.python, "-c", code, *arguments)

    def pip(self, command, *arguments):
        run(self.python, "-m", "pip", command, *PIP_OPTIONS, *arguments)


@pytest.fixture(scope="session", autouse=True)
def work(tmp_path_factory):
    """The current folder. Nothing in the environment leads from it to another ilk."""
    folder = tmp_path_factory.mktemp("work")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CPATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "PKG_CONFIG_PATH", "PYTHONPATH"):
            patch.delenv(name, raising=False)
        patch.setenv("CCACHE_BASEDIR", str(folder))
        patch.setenv("TMPDIR", str(folder))
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count())))
        patch.chdir(folder)
        yield folder


@pytest.fixture(scope="session")
def project(work):
    """A user's sources."""
    return shutil.copytree(HERE / "project", work / "project")


@pytest.fixture(scope="session")
def components():
    has_imgui = Path(sys.prefix, "include/imgui.h").exists()
    return ["json", "sql", "imgui"] if has_imgui else ["json", "sql"]


@pytest.fixture(scope="session")
def prefix(work):
    """What `cmake --install` makes, moved to a folder with a space in its name."""
    with clone(work / "cmake-source") as source:
        folder = build(source, source / "build", "-DILK_BUILD_JSON=ON", "-DILK_BUILD_SQL=ON")
        run("cmake", "--install", folder, "--prefix", work / "first-prefix")
    return (work / "first-prefix").rename(work / "moved prefix")


@pytest.fixture(scope="session")
def programs(work, project, prefix, components):
    """The user's project, built against the installation."""
    options = [f"-DCOMPONENTS={';'.join(components)}", f"-DPython_EXECUTABLE={sys.executable}"]
    return build(project, work / "programs", f"-DCMAKE_PREFIX_PATH={prefix}", *options)


@pytest.fixture(scope="session")
def from_wheel(work):
    """A virtual environment in which ilk's wheel is installed."""
    venv = Venv(work / "wheel-venv")
    with clone(work / "wheel-source") as source:
        venv.pip("wheel", "--wheel-dir", work / "wheels", source)
    venv.pip("install", *(work / "wheels").glob("ilk-*.whl"))
    return venv


@pytest.fixture(scope="session")
def from_git(work):
    """One in which pip has installed ilk from a git URL."""
    venv = Venv(work / "git-venv")
    with clone(work / "git-source") as source:
        venv.pip("install", f"git+{source.as_uri()}")
    return venv
