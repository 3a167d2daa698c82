// `type_use<T>` and `type_mention<T>`, with the shape of every type that has one.
#pragma once

#include <ilk/core/adapters/container.hpp>
#include <ilk/core/adapters/function.hpp>
#include <ilk/core/adapters/pointer.hpp>
#include <ilk/core/adapters/value.hpp>
