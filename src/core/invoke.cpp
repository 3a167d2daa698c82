// Calling a thunk, and working out who owns its result.
#include <optional>

#include <ilk/core/result_taker.hpp>

#include "core/lenders.hpp"
#include "core/ownership.hpp"
#include "core/registry.hpp"

namespace ilk::detail {
namespace {

/// A result that is a reference, or a raw pointer. Only a reference to a scalar that can be written is worth borrowing.
Raw give_out(Raw result, const CallSite& site, std::span<const Parameter> omitted) {
  const Type& type = result.type();
  const bool is_copied = type.kind() == Kind::interface || (type.kind() == Kind::string && type.is_borrowing()) ||
                         (type.is_scalar() && (result.tag & (Raw::read_only | Raw::immediate)));
  const bool is_borrowed = points_to_object(type) ? !has_shape(type, ILK_SHAPE_SHARED | ILK_SHAPE_COUNTED) : !is_copied;
  if (!is_borrowed) {
    const Raw value = present(result, nullptr);
    return points_to_data(type) ? lend_handle(value, site) : value;
  }
  const Raw place = points_to_object(type) ? present(result, nullptr) : most_derived(result);
  return place.tag & Raw::immediate ? place : lend(place, site, omitted);
}

/// Calls a function whose result is a word with this `tag`, and gives that out while the function's defaults last.
Raw call_and_give_out(std::uintptr_t tag, const Overload& overload, void* self, const IlkWord* words, std::size_t count,
                      const CallSite& site) {
  const auto omitted = std::span(overload.parameters).subspan(count - overload.is_free_operator);
  if (omitted.empty()) return give_out({tag, overload.thunk(self, words, count, nullptr)}, site, {});
  struct Taker : ResultTaker {
    std::uintptr_t tag;
    const CallSite& site;
    std::span<const Parameter> omitted;
    std::optional<Value> given = {};
  };
  const auto take = [](ResultTaker& base, IlkWord result) {
    auto& taker = static_cast<Taker&>(base);
    taker.given = Value::adopt(give_out({taker.tag, result}, taker.site, taker.omitted));
  };
  Taker taker{{take}, tag, site, omitted};
  const IlkWord result = overload.thunk(self, words, count, static_cast<ResultTaker*>(&taker));
  return taker.given ? taker.given->detach() : give_out({tag, result}, site, {});
}

}  // namespace

Raw invoke(const Overload& overload, void* self, const IlkWord* words, std::size_t count, const CallSite& site) {
  const auto [type, passing] = overload.result;
  if (passing != Passing::value) {
    const bool is_const = passing == Passing::const_reference && !points_to_object(*type);
    return call_and_give_out(Raw::of(*type, is_const ? Raw::read_only : 0, 0).tag, overload, self, words, count, site);
  }
  if (type->is_scalar()) {
    const bool is_owned = overload.metadata->owned && type->kind() == Kind::pointer;
    if (!is_owned) return call_and_give_out(Raw::of(*type, Raw::immediate, 0).tag, overload, self, words, count, site);
    if (!type->elem()->is_destructible()) return within_call(check_constructible(*type->elem()), overload);
    const IlkWord result = overload.thunk(self, words, count, nullptr);
    if (result) return take_over(Raw::of(*type->elem(), type->is_elem_const() ? Raw::read_only : 0, result));
    return present(Raw::of(*type, Raw::immediate, 0), nullptr);
  }
  if (!type->is_destructible()) return within_call(check_constructible(*type), overload);
  Blank blank(*type);
  std::memset(blank.storage(), 0, type->size());
  overload.thunk(self, words, count, blank.storage());
  const Raw result = blank.finish();
  if (points_to_object(*type)) return unwrap(result);
  if (*type == type_of<std::string_view>() || type->kind() == Kind::interface)
    return present(place_of(Value::adopt(result).raw()), nullptr);
  return may_be_handle(*type) ? lend_handle(result, site) : result;
}

}  // namespace ilk::detail
