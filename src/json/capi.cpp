#include <ilk/json.h>
#include <ilk/capi/boundary.hpp>
#include <ilk/json.hpp>

#include "per_thread.hpp"

namespace ilk::json::detail {
namespace {

ReadOptions options_from(std::uint32_t flags) {
  if (flags & ~std::uint32_t{ILK_JSON_SKIP_UNKNOWN_KEYS})
    capi::refuse(ErrorKind::unsupported, "some flags are unknown");
  return {.skips_unknown_keys = flags != 0};
}

IlkObject* give_string(std::string_view text) { return to_c(String::make(text).value().detach().object()); }

}  // namespace
}  // namespace ilk::json::detail

using ilk::capi::need;
using ilk::json::detail::give_string;
using ilk::json::detail::options_from;

IlkObject* ilk_json_create_text(IlkValue value, unsigned indent, IlkError** error) {
  return ilk::capi::attempt(error, [&] {
    const ilk::json::detail::PerThread<ilk::json::detail::Draft> draft;
    ilk::json::write_to(draft->text, need(value, "the value"), {.indent = indent}).value();
    return give_string(draft->text);
  });
}

IlkObject* ilk_json_create_schema(const IlkType* type, IlkError** error) {
  return ilk::capi::attempt(error, [&] { return give_string(ilk::json::schema(need(type, "the type")).value()); });
}

bool ilk_json_write_file(IlkValue value, const char* path, unsigned indent, IlkError** error) {
  return ilk::capi::succeed(error, [&] {
    return ilk::json::write_file(need(value, "the value"), need(path, "the path"), {.indent = indent});
  });
}

bool ilk_json_create_value(const IlkType* type, IlkText text, uint32_t flags, IlkValue* out, IlkError** error) {
  return ilk::capi::give(out, error, [&] {
    const std::string_view json = need(text, "the text");
    return type ? ilk::json::read(*ilk::from_c(type), json, options_from(flags))
                : ilk::json::read<ilk::Value>(json, options_from(flags));
  });
}

bool ilk_json_create_value_from_file(const IlkType* type, const char* path, uint32_t flags, IlkValue* out,
                                     IlkError** error) {
  return ilk::capi::give(out, error, [&] {
    const std::filesystem::path file = need(path, "the path");
    return type ? ilk::json::read_file(*ilk::from_c(type), file, options_from(flags))
                : ilk::json::read_file<ilk::Value>(file, options_from(flags));
  });
}

bool ilk_json_read_into(IlkValue target, IlkText text, uint32_t flags, IlkError** error) {
  return ilk::capi::succeed(error, [&] {
    return ilk::json::read_into(need(target, "the target"), need(text, "the text"), options_from(flags));
  });
}
