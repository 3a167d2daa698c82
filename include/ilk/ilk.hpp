// Everything that a program needs to find and use types at run time. To describe types, include <ilk/describe.hpp>.
#pragma once

#include <ilk/core/access.hpp>
#include <ilk/module/module.hpp>
