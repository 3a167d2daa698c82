"""The example "Read attributes and text information", and printing to memory."""

import sys
from typing import Any

import ilk

xml: Any = ilk.load(sys.argv[1]).tinyxml2

document = xml.XMLDocument()
text = "<information><attributeApproach v='2'/><textApproach><v>3</v></textApproach></information>"
assert document.Parse(text) == xml.XML_SUCCESS

first, second = ilk.ref(), ilk.ref()
document.FirstChildElement().FirstChildElement("attributeApproach").QueryIntAttribute("v", first)
document.FirstChildElement().FirstChildElement("textApproach").FirstChildElement("v").QueryIntText(second)
assert (first.value, second.value) == (2, 3)

printer = xml.XMLPrinter(None, True)
document.Print(printer)
assert printer.CStr() == text.replace("'", '"')
