#define MODEL reflected
#include "model.hpp"

#include <ilk/describe.hpp>

ILK_MODULE(describe_reflected, m) { m.reflect<^^reflected>(); }
