"""Reads a feed through the module that read_feed.cpp uses: python read_feed.py pugi.so feed.xml"""

import sys

import ilk

pugi = ilk.load(sys.argv[1]).pugi
document = pugi.xml_document()
if not (parsed := document.load_file(sys.argv[2])):
    sys.exit(f"read_feed.py: {parsed.description()}")

entry = document.child("feed").child("entry")
while not entry.empty():
    print(f"  {entry.child_value('updated')[:10]}  {entry.child_value('title')}")
    entry = entry.next_sibling("entry")
