#include <ilk/describe.hpp>

#include "zoo/animals.hpp"

static int feed(zoo::Otter& otter, int fish) { return otter.fish += fish; }

ILK_MODULE(zoo, m) { m.type<zoo::Otter>("zoo::Otter", ilk::doc("Swims.")).extension<&feed>("feed", "fish"); }
