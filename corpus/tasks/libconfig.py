"""Examples 1 and 2: look settings up in a store's configuration, and add one."""

import sys
from typing import Any

import ilk

libconfig: Any = ilk.load(sys.argv[1]).libconfig

config = libconfig.Config()
config.readString('name = "Books"; inventory = { books = ({ title = "Treasure Island"; price = 29.99; qty = 5; }); };')
assert config.lookup("name").c_str() == "Books"

books = config.getRoot()["inventory"]["books"]
title, price, quantity = ilk.ref(""), ilk.ref(0.0), ilk.ref(0)
assert books[0].lookupValue("title", title)
assert books[0].lookupValue("price", price)
assert books[0].lookupValue("qty", quantity)
assert (title.value, price.value, quantity.value) == ("Treasure Island", 29.99, 5)

books.add(libconfig.Setting.TypeGroup).add("title", libconfig.Setting.TypeString)
assert [book.exists("price") for book in books] == [True, False]
