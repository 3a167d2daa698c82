// Classes that are defined, extended and patched while the program runs, on Python's model.
#pragma once

#include <ilk/classes/class.hpp>
#include <ilk/classes/shim.hpp>
#include <ilk/classes/site.hpp>
