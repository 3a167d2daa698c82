// Calling a thunk, and working out who owns its result.
#include <algorithm>
#include <optional>

#include <ilk/core/result_taker.hpp>

#include "core/call.hpp"
#include "core/ownership.hpp"
#include "core/registry.hpp"

namespace ilk::detail {
namespace {

/// Keeps several objects alive for one borrow.
struct Owners {
  std::vector<Ref<const Object>> objects;
};

/// What a borrowed result depends on.
class Lenders {
 public:
  /// Notes that the result may be part of `value`, which will be gone after the call if it `expires`.
  void add(Raw value, bool expires) {
    if (const Object* owner = Heap::owner_of(value)) {
      add(*owner);
    } else {
      must_copy_ |= expires;
    }
  }

  /// Notes the same of a result that will not be copied: an expiring `value` is moved to where it can be kept. That
  /// saves only what lies outside the value's own bytes.
  void keep(Raw value, bool expires) {
    if (!expires || Heap::owner_of(value)) return add(value, false);
    const Value& moved = moved_.emplace_back(Value::adopt(make_copy(value)));
    add(moved.raw().failed() ? done() : moved.raw(), true);
  }

  Raw lend(Raw place) {
    if (must_copy_) return make_copy({place.tag & ~Raw::flags, place.payload});
    if (more_.empty()) return borrow(place, first_);
    more_.emplace_back(*first_);
    return borrow(place, Value::of(Owners{std::move(more_)}).raw().object());
  }

 private:
  /// Lists are flattened, so that feeding results back into calls builds no chain.
  void add(const Object& owner) {
    if (owner.type() == type_of<Owners>()) {
      for (const Ref<const Object>& each : static_cast<const Owners*>(Heap::address(owner))->objects) add(*each);
    } else if (!first_) {
      first_ = &owner;
    } else if (first_ != &owner && std::ranges::find(more_, &owner, &Ref<const Object>::get) == more_.end()) {
      more_.emplace_back(owner);
    }
  }

  const Object* first_ = nullptr;
  std::vector<Ref<const Object>> more_;
  std::vector<Value> moved_;
  bool must_copy_ = false;
};

/// Whether a value of `type` may own a `wanted` that lies outside its own bytes. A class may own anything too, but is
/// suspected only by a call that has no object: a method's result is taken to be its object's.
bool may_own(const Type& type, const Type& wanted, bool suspect_classes) {
  if (type.kind() == Kind::string) return wanted == type_of<char>();
  if (is_class(type)) return suspect_classes;
  if (type.is_scalar() || type.kind() == Kind::func) return false;
  return type.kind() == Kind::interface || !structure_of(type).parts.empty();
}

/// Calls `visit(value, expires)` with each argument, and with what each was converted to.
template <class Visit>
void for_each_source(const CallSite& site, Visit visit) {
  for (const View& value : site.values) visit(value.raw(), (value.raw().tag & Raw::movable) != 0);
  for (const Raw value : site.temporaries ? site.temporaries->values() : std::span<const Raw>()) visit(value, true);
}

/// The value at `place`, which a call referred to, kept alive by whatever it may be part of. The function filled in
/// the `omitted` parameters itself, with values that are about to end.
Raw lend(Raw place, const CallSite& site, std::span<const Parameter> omitted) {
  // An instance has a count of its own.
  if (place.type().is_run_time_class()) return place.tag & Raw::counted ? place : borrow(place, nullptr);
  const auto holds_it = [&](Raw value) {
    char* address = nullptr;
    return !(value.tag & Raw::immediate) && value.locate(address) &&
           contains(value.type(), address, pointer(place.payload));
  };
  if (holds_it(site.through)) return borrow(place, Heap::owner_of(site.through));

  Lenders lenders;
  bool is_found = site.temporaries && site.temporaries->holds_scalar(pointer(place.payload));
  if (is_found) lenders.add(done(), true);
  for_each_source(site, [&](Raw value, bool expires) {
    if (!is_found && (is_found = holds_it(value))) lenders.add(value, expires);
  });
  if (!is_found) {
    const bool has_object = site.through.type().kind() != Kind::none;
    lenders.add(site.through, false);
    // A copy would swallow writes, so only a read-only result is copied on mere suspicion.
    const bool is_read_only = place.tag & Raw::read_only;
    for_each_source(site, [&](Raw value, bool expires) {
      if (!may_own(value.type(), place.type(), !has_object)) return;
      if (is_read_only && !place.type().is_copyable()) return lenders.keep(value, expires);
      lenders.add(value, expires && is_read_only);
    });
    for (const Parameter& parameter : omitted) {
      if (parameter.passing == Passing::value || parameter.passing == Passing::reference) continue;
      const bool is_suspect = place.type().is_a(*parameter.type) || may_own(*parameter.type, place.type(), !has_object);
      lenders.add(done(), is_suspect && place.type().is_copyable());
    }
  }
  return lenders.lend(place);
}

/// A result that is a reference, or a raw pointer. Only a reference to a scalar that can be written is worth borrowing.
Raw give_out(Raw result, const CallSite& site, std::span<const Parameter> omitted) {
  const Type& type = result.type();
  const bool is_copied = type.kind() == Kind::interface || (type.kind() == Kind::string && type.is_borrowing()) ||
                         (type.is_scalar() && (result.tag & (Raw::read_only | Raw::immediate)));
  const bool is_borrowed = points_to_object(type) ? !has_shape(type, ILK_SHAPE_SHARED | ILK_SHAPE_COUNTED) : !is_copied;
  if (!is_borrowed) return present(result, nullptr);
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

/// The counted `span`, keeping alive whatever its elements may be part of. Takes over the reference.
Raw lend_span(Raw span, const CallSite& site) {
  const Value kept = Value::adopt(span);
  const bool has_object = site.through.type().kind() != Kind::none;
  Lenders lenders;
  lenders.add(span, false);
  lenders.add(site.through, false);
  for_each_source(site, [&](Raw value, bool expires) {
    if (may_own(value.type(), *span.type().elem(), !has_object)) lenders.keep(value, expires);
  });
  return lenders.lend(place_of(span));
}

/// Whether a class that a call has just made may be a view of what was converted for it: one with no destructor
/// cannot have made a copy on the heap.
bool may_view_temporaries(const Type& type, const CallSite& site) {
  const auto is_viewable = [](Raw value) {
    return value.type().kind() != Kind::structure && !value.type().is_borrowing();
  };
  return site.temporaries && !type.lifecycle().destroy && type.align() >= alignof(void*) &&
         std::ranges::any_of(site.temporaries->values(), is_viewable);
}

/// Whether one of the words of the new `object` points into text that was converted for the call.
bool views_temporary_text(Raw object, const CallSite& site) {
  const auto* bytes = static_cast<const char*>(pointer(place_of(object).payload));
  return std::ranges::any_of(site.temporaries->values(), [&](Raw value) {
    if (value.type() != type_of<std::string>()) return false;
    const std::string_view text = text_at(place_of(value));
    for (std::size_t at = 0; at + sizeof(void*) <= object.type().size(); at += sizeof(void*)) {
      if (load_scalar(bytes + at, sizeof(void*)) - word(text.data()) <= text.size()) return true;
    }
    return false;
  });
}

/// The counted `object`, keeping the call's temporaries alive. Takes over the reference.
Raw keep_temporaries(Raw object, const CallSite& site) {
  const Value kept = Value::adopt(object);
  Lenders lenders;
  lenders.add(object, false);
  for (const Raw value : site.temporaries->values()) lenders.add(value, false);
  return lenders.lend(place_of(object));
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
  if (type->kind() == Kind::slice && type->is_borrowing()) return lend_span(result, site);
  if (may_view_temporaries(*type, site) &&
      (overload.is_constructor() || (is_class(*type) && views_temporary_text(result, site))))
    return keep_temporaries(result, site);
  const bool is_opened = *type == type_of<std::string_view>() || type->kind() == Kind::interface;
  return is_opened ? present(place_of(Value::adopt(result).raw()), nullptr) : result;
}

}  // namespace ilk::detail
