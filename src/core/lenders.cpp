#include "core/lenders.hpp"

#include <sys/auxv.h>

#include <algorithm>

#include <ilk/core/binding.hpp>

#include "core/ownership.hpp"

namespace ilk {
namespace detail {
namespace {

/// Keeps several objects alive for one borrow.
struct Owners {
  std::vector<Ref<const Object>> objects;
};

/// The objects that `owner` stands for, if it is a list of them.
std::span<const Ref<const Object>> listed_in(const Object& owner) {
  if (owner.type() != type_of<Owners>()) return {};
  return static_cast<const Owners*>(Heap::address(owner))->objects;
}

template <class Visit>
void for_each_owner(const Object* owner, Visit visit) {
  if (!owner) return;
  if (listed_in(*owner).empty()) visit(*owner);
  for (const Ref<const Object>& each : listed_in(*owner)) visit(*each);
}

/// What a borrowed result depends on.
class Lenders {
 public:
  /// Notes that the result may be part of `value`, which will be gone after the call if it `expires`.
  void add(Raw value, bool expires) {
    const Object* owner = Heap::owner_of(value);
    must_copy_ |= expires && !owner;
    add_if(owner, [](const Object&) { return true; });
  }

  /// Lists are flattened, so that feeding results back into calls builds no chain. No list has an object twice.
  template <class IsNeeded>
  void add_if(const Object* owner, IsNeeded is_needed) {
    const std::size_t earlier = more_.size();
    for_each_owner(owner, [&](const Object& each) {
      const auto others = std::span(more_).first(earlier);
      if (first_ == &each || std::ranges::count(others, &each, &Ref<const Object>::get) != 0 || !is_needed(each))
        return;
      if (first_) {
        more_.emplace_back(each);
      } else {
        first_ = &each;
      }
    });
  }

  /// Notes the same of a result that will not be copied: an expiring `value` is moved to where it can be kept. That
  /// saves only what lies outside the value's own bytes.
  void keep(Raw value, bool expires) {
    if (!expires || Heap::owner_of(value)) return add(value, false);
    const Value& moved = moved_.emplace_back(Value::adopt(make_copy(value)));
    add(moved.raw().failed() ? done() : moved.raw(), true);
  }

  [[nodiscard]] bool is_empty() const noexcept { return !first_; }

  Raw lend(Raw place) {
    if (must_copy_) return make_copy({place.tag & ~Raw::flags, place.payload});
    if (more_.empty()) return borrow(place, first_);
    more_.emplace_back(*first_);
    return borrow(place, Value::of(Owners{std::move(more_)}).raw().object());
  }

 private:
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
  if (type.kind() == Kind::pointer) return true;  // A raw one may have lenders of its own.
  if (type.is_scalar() || type.kind() == Kind::func) return false;
  return type.kind() == Kind::interface || !structure_of(type).parts.empty();
}

std::span<const Raw> temporaries_of(const CallSite& site) noexcept {
  return site.temporaries ? site.temporaries->values() : std::span<const Raw>();
}

/// Calls `visit(value, expires)` with each argument, and with what each was converted to.
template <class Visit>
void for_each_source(const CallSite& site, Visit visit) {
  for (const View& value : site.values) visit(value.raw(), (value.raw().tag & Raw::movable) != 0);
  for (const Raw value : temporaries_of(site)) visit(value, true);
}

/// Works out the lenders of a pointer, a span, an iterator or the like, which a Value holds.
class HandleLenders {
 public:
  explicit HandleLenders(Raw adopted) noexcept : handle_(Value::adopt(adopted)) {}

  /// Notes a value that the call had. If it `may_own` anything, the handle may point outside its bytes too.
  void add(Raw source, bool expires, bool may_own) {
    const bool is_counted = source.tag & Raw::counted;
    if ((!is_counted && !expires) || !View(source).can_addr()) return;
    bool is_suspect = false;
    if (source.type().kind() == Kind::string) {
      const std::string_view text = text_at(place_of(source));
      is_suspect = text.data() && points_into(handle_, text.data(), text.size());
    } else {
      is_suspect = may_own && may_point_anywhere();
    }
    if (is_counted) return add(*Heap::owner_of(source), is_suspect);
    if (is_suspect && source.type().lifecycle().destroy) lenders_.keep(source, true);
  }

  /// An object that owns nothing is kept only for its own bytes. So `node = node.next()` lets go of each node, and
  /// keeps their document.
  void add(const Object& owner, bool is_suspect) {
    lenders_.add_if(&owner, [&](const Object& each) {
      const bool owns_memory = Heap::holder(each) || each.type().lifecycle().destroy;
      return (is_suspect && owns_memory) || points_into(handle_, Heap::address(each), each.type().size());
    });
  }

  Raw finish() {
    if (lenders_.is_empty()) return handle_.detach();
    if (!handle_.can_addr()) handle_ = Value::adopt(make_copy(handle_.raw()));
    lenders_.add(handle_.raw(), false);
    return lenders_.lend(place_of(handle_.raw()));
  }

 private:
  /// What keeps others alive cannot be moved from, so suspicion alone must not cost a move-only result that.
  [[nodiscard]] bool may_point_anywhere() const {
    return handle_.type().is_copyable() && may_hold_pointers(handle_.type());
  }

  Value handle_;
  Lenders lenders_;
};

bool has_room_for_pointer(const Type& type) {
  if (type.size() != 0 && (type.size() < sizeof(void*) || type.align() < alignof(void*))) return false;
  if (type.kind() == Kind::opaque || type.has_hidden_state()) return true;
  // A reference field is described as a property.
  bool has_property = false;
  std::size_t stored = type.is_polymorphic() ? sizeof(void*) : 0;
  for (const Member* field : type.fields()) {
    has_property |= field->kind() == MemberKind::property;
    if (field->kind() == MemberKind::field && !field->is_overlapping() && field->bit_width() == 0)
      stored += field->type().size();
  }
  return has_property && type.size() >= stored + sizeof(void*);
}

bool find_pointers(const Type& type, std::vector<const Type*>& seen) {
  if (type.is_borrowing()) return type.kind() != Kind::func;
  if (is_class(type) && has_room_for_pointer(type)) return true;
  if (type.is_scalar() || std::ranges::find(seen, &type) != seen.end()) return false;
  seen.push_back(&type);
  const auto holds = [&](const Type* part) { return part && find_pointers(*part, seen); };
  if (!is_class(type))
    return holds(type.elem()) || holds(type.key()) ||
           std::ranges::any_of(type.alternatives(), holds, &PassedType::type);
  return std::ranges::any_of(
      type.fields(), [&](const Member* field) { return field->kind() == MemberKind::field && holds(&field->type()); });
}

}  // namespace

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

Raw lend_handle(Raw result, const CallSite& site) {
  HandleLenders lenders(result);
  if (has_address(View(result))) {
    const bool has_object = site.through.type().kind() != Kind::none;
    lenders.add(site.through, false, true);
    for (const View& value : site.values) {
      const bool is_suspect = may_own(value.type(), result.type(), !has_object) || may_be_handle(value.type());
      lenders.add(value.raw(), value.raw().tag & Raw::movable, is_suspect);
    }
    for (const Raw value : temporaries_of(site)) lenders.add(value, true, may_own(value.type(), result.type(), true));
  }
  return lenders.finish();
}

Raw lend_handle(Raw result, const Object& owner) {
  HandleLenders lenders(result);
  if (has_address(View(result))) lenders.add(owner, true);
  return lenders.finish();
}

bool lies_in(const Object& owner, const void* address) {
  bool is_found = false;
  for_each_owner(&owner, [&](const Object& each) { is_found |= contains(each.type(), Heap::address(each), address); });
  return is_found;
}

bool has_handle_on_another(std::span<const Raw> counted) {
  const auto is_among_them = [&](const Ref<const Object>& lender) {
    return std::ranges::find(counted, lender.get(), &Raw::object) != counted.end();
  };
  return std::ranges::any_of(
      counted, [&](Raw value) { return std::ranges::any_of(listed_in(*Heap::owner_of(value)), is_among_them); });
}

}  // namespace detail

bool may_hold_pointers(const Type& type) {
  std::vector<const Type*> seen;
  return detail::find_pointers(type, seen);
}

bool points_into(View value, const void* start, std::size_t size) noexcept {
  using namespace detail;
  Raw place = place_of(value.raw());
  const auto* bytes = static_cast<const char*>(bytes_of(place));
  for (std::size_t at = 0; at + sizeof(IlkWord) <= place.type().size(); at += sizeof(IlkWord)) {
    if (load<IlkWord>(bytes + at) - word(start) <= size) return true;
  }
  return false;
}

bool has_address(View value) noexcept {
  // The heap lies above the program, and the heaps that lie below it, as a sanitizer's does, are high too.
  static const IlkWord lowest = std::min(IlkWord{getauxval(AT_PHDR)}, IlkWord{1} << 40);
  return points_into(value, detail::pointer(lowest), IlkWord{1} << 48);
}

}  // namespace ilk
