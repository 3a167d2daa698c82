"""The examples readFromString and stringWrite."""

import sys
from typing import Any

import ilk

Json: Any = ilk.load(sys.argv[1]).Json

root = Json.Value()
assert Json.Reader().parse('{"Age": 20, "Name": "colin"}', root)
assert (root["Name"].asString(), root["Age"].asInt()) == ("colin", 20)

root["action"] = "run"
builder = Json.StreamWriterBuilder()
builder["indentation"] = ""
assert Json.writeString(builder, root) == '{"Age":20,"Name":"colin","action":"run"}'
