"""A module from `ilk build` carries a copy of the C++ library, and Python keeps its own out of the module's sight."""

import os
import subprocess

import pytest

HEADER = """
#include <sstream>
inline std::string doubled(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale(std::locale::classic(), new std::numpunct<char>));
  double number = 0;
  in >> number;
  std::ostringstream out;
  out << 2 * number;
  return out.str();
}
"""


@pytest.mark.skipif("ILK_TEST_TOOL" not in os.environ, reason="`ilk build` needs GCC 16")
def test_streams_and_locales_work_inside_a_module(tmp_path, run_python):
    (tmp_path / "numbers.hpp").write_text(HEADER)
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    command = [os.environ["ILK_TEST_TOOL"], "build", "numbers.hpp", "-o", "numbers.so"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert run_python(f"print(ilk.load('{tmp_path}/numbers.so').doubled('1.25'))") == "2.5\n"
