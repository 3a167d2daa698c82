// Reloading and migration, for C.
#include <ilk/module/reload.hpp>

#include <ilk/capi/boundary.hpp>

using namespace ilk;
using namespace ilk::capi;

const IlkModule* ilk_module_reload(const IlkModule* module, IlkError** error) {
  return attempt(error, [&] {
    if (!module) refuse_null("the module");
    return to_c(reload(from_c(module)).value());
  });
}

bool ilk_module_has_changed(const IlkModule* module) { return module && from_c(module).has_changed(); }
bool ilk_module_is_reloadable(const IlkModule* module) { return module && from_c(module).is_reloadable(); }
size_t ilk_module_get_generation(const IlkModule* module) { return module ? from_c(module).generation() : 0; }

const IlkType* ilk_type_get_newest(const IlkType* type, IlkError** error) {
  return lend(error, [&] { return newest(need(type, "the type")); });
}

bool ilk_value_migrate(IlkValue value, bool allow_loss, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return migrate(need(value, "the value"), {.allow_loss = allow_loss}); });
}
