// Counted objects: what they all can do, where their memory comes from, weak references, strings and collections.
#pragma once

#include <ilk/objects/collections.hpp>
#include <ilk/objects/dict.hpp>
#include <ilk/objects/memory.hpp>
#include <ilk/objects/object.hpp>
#include <ilk/objects/string.hpp>
#include <ilk/objects/weak.hpp>
