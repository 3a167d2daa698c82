"""The tutorial's reading of nodes, and "How To Emit YAML"."""

import sys
from typing import Any

import ilk

yaml: Any = ilk.load(sys.argv[1]).YAML

team = yaml.Load("{name: Brewers, city: Milwaukee, primes: [2, 3, 5, 7, 11]}")
assert team["city"].as_std_string() == "Milwaukee"
assert team["primes"].IsSequence()
assert [prime.as_int() for prime in team["primes"]] == [2, 3, 5, 7, 11]

out = yaml.Emitter()
out << yaml.BeginSeq << "eggs" << "bread" << "milk" << yaml.EndSeq
assert out.c_str() == "- eggs\n- bread\n- milk"
