"""Copies compile_commands.json between two folders, less the units with reflection, which Clang cannot parse."""

import json
import sys
from pathlib import Path

source, destination = (Path(folder, "compile_commands.json") for folder in sys.argv[1:])
units = [unit for unit in json.loads(source.read_text()) if "-freflection" not in unit["command"]]
destination.parent.mkdir(exist_ok=True)
destination.write_text(json.dumps(units))
