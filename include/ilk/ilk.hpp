// Everything that a program needs to use types at run time. To describe C++ types, include <ilk/describe.hpp>.
#pragma once

#include <ilk/classes.hpp>
#include <ilk/core/access.hpp>
#include <ilk/module/module.hpp>
#include <ilk/module/reload.hpp>
#include <ilk/objects.hpp>
#include <ilk/reflect.hpp>
