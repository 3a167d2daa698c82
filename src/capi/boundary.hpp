#include <ilk/capi/boundary.hpp>
