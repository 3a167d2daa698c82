// Go's reflect: composing types, asking about them, and working on any value.
#pragma once

#include <ilk/reflect/algorithms.hpp>
#include <ilk/reflect/channel.hpp>
#include <ilk/reflect/compose.hpp>
#include <ilk/reflect/queries.hpp>
#include <ilk/reflect/relations.hpp>
#include <ilk/reflect/stored.hpp>
#include <ilk/reflect/values.hpp>
