"""The quick start guide: load a document, go through its tools, query it with XPath, change it and save it."""

import io
import sys
from typing import Any

import ilk

pugi: Any = ilk.load(sys.argv[1]).pugi

document = pugi.xml_document()
assert document.load_string('<Tools><Tool Filename="jam" Timeout="0"/><Tool Filename="cl" Timeout="10"/></Tools>')

tools = document.child("Tools")
assert [tool.attribute("Filename").value() for tool in tools.children("Tool")] == ["jam", "cl"]
assert document.select_node("//Tool[@Timeout > 0]").node().attribute("Timeout").as_int() == 10

tools.remove_child(tools.first_child())
tools.first_child().append_attribute("AllowRemote").set_value(True)
saved = io.StringIO()
tools.print(saved, "", pugi.format_raw)
assert saved.getvalue() == '<Tools><Tool Filename="cl" Timeout="10" AllowRemote="true"/></Tools>'
