"""Does what the tutorial and the README tell a new user to do, in an empty folder."""

import html
import re
import shutil
import subprocess

from pages import README, ROOT, blocks

FEED = ROOT / "examples/feed/feed.xml"


def shell(command, folder):
    """Gives the exit status, and all that a terminal would show."""
    done = subprocess.run(
        ["bash", "-ec", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout


def output_of(command, folder):
    status, output = shell(command, folder)
    assert status == 0, output
    return output


def replay(session, folder):
    """A command that is shown with output must print exactly that. It must succeed, unless a comment says it fails."""
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert steps
    for command, shown in steps:
        status, output = shell(command, folder)
        assert (status != 0) == command.endswith("# Fails."), f"{command}\n{output}"
        if shown:
            assert output == shown, command


def test_the_tutorial(tmp_path):
    setting_up, *steps = blocks(ROOT / "docs/tutorial.md")
    assert setting_up.text.startswith("./dev run bash")  # CTest gives this test the same paths.
    for block in steps:
        if block.language == "console":
            replay(block.text, tmp_path)
        else:
            name = re.match(r"(?://|#) (\w+\.\w+)\n", block.text)
            assert name, f"the block at line {block.line} does not begin with the name of its file"
            (tmp_path / name[1]).write_text(block.text)


def test_the_readme(tmp_path):
    command, script, statements = (block.text for block in blocks(README) if not block.text.startswith("./dev"))
    feed_title, *entry_titles = re.findall(r"<title>(.*)</title>", html.unescape(FEED.read_text()))
    shutil.copy(FEED, tmp_path)
    output_of(command, tmp_path)

    (tmp_path / "read.py").write_text(script)
    assert output_of("python read.py", tmp_path).splitlines() == entry_titles

    (tmp_path / "read.cpp").write_text(f"#include <iostream>\n#include <ilk/ilk.hpp>\nint main() {{\n{statements}}}\n")
    assert output_of("g++ -std=c++20 read.cpp -o read -lilk && ./read", tmp_path) == feed_title + "\n"
