// Look-up by name, beyond the inline hit: building the table, following pointers, and paths.
#include <algorithm>
#include <charconv>

#include "core/function.hpp"
#include "core/ownership.hpp"

namespace ilk {
namespace detail {
namespace {

const Member* look_up(const Type& type, std::string_view name) { return MemberAccess::find(table_of(type), name); }

const ClassHooks& hooks_of(Raw instance) { return *TypeState::of(instance.type()).hooks; }

/// Where the next step of `path` begins, at `from` or after. It is quicker than `find_first_of`.
std::size_t next_step(std::string_view path, std::size_t from) {
  while (from < path.size() && path[from] != '.' && path[from] != '[') ++from;
  return from;
}

bool is_single(std::string_view name) { return next_step(name, 0) == name.size(); }

/// Whether `name` is a single attribute of an instance of a run-time class.
bool is_for_hooks(Raw self, std::string_view name) { return self.type().is_run_time_class() && is_single(name); }

std::string explain_missing(const Type& type, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Member* member : type.members()) names.push_back(member->name());
  const bool is_unknown = type.kind() == Kind::opaque && names.empty();
  std::string hint = is_unknown ? "; it is not described" : did_you_mean(name, names);
  for (const Base& base : type.bases()) {
    if (base.type->kind() == Kind::opaque && hint.empty())
      hint = "; its base " + std::string(base.type->name()) + " is not described";
  }
  return std::string(type.name()) + " has no member " + in_quotes(name) + hint;
}

Raw fail_missing(const Type& type, std::string_view name) {
  return fail_to_find(ErrorKind::no_such_member, type, name, explain_missing);
}

/// Walks a path such as "lines[2].qty". The walk stands on a value, or at the start on a type's static members.
class Walk {
 public:
  Walk(const Type& scope, Raw self, std::string_view path)
      : scope_(&scope), at_(Value(View(self))), path_(path), flags_(self.tag & Raw::movable) {}

  /// Goes up to the last step, and then gives `on_member(member, object)`, `on_element(place, owner)` or, for an
  /// instance of a run-time class, `on_attribute(object, name)`.
  template <class OnMember, class OnElement, class OnAttribute>
  Raw run(OnMember on_member, OnElement on_element, OnAttribute on_attribute) {
    // A whole name comes first, as "operator[]" and "geometry::norm<float[3]>" are no paths.
    if (const Member* member = look_up(*scope_, path_))
      return scope_->is_run_time_class() ? on_attribute(here(), path_) : on_member(*member, here());
    for (;;) {
      const std::size_t start = end_;
      const Raw result = step(on_member, on_element, on_attribute);
      if (result.failed()) return locate(result, start);
      if (end_ == path_.size()) return result;
      at_ = Value::adopt(result);
      scope_ = &at_.type();
      flags_ = 0;
    }
  }

  /// Stores `value` in the `element` that the walk has come to. One that has no address is set through its sequence.
  [[nodiscard]] Raw set_element(Raw element, Raw value) const {
    return element.tag & Raw::immediate ? set_index(here(), position_, value) : assign(element, value);
  }

 private:
  [[nodiscard]] Raw here() const { return {at_.raw().tag | flags_, at_.raw().payload}; }

  template <class OnMember, class OnElement, class OnAttribute>
  Raw step(OnMember on_member, OnElement on_element, OnAttribute on_attribute) {
    const std::string_view rest = path_.substr(end_);
    if (rest.starts_with('[')) {
      const auto [after, problem] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), position_);
      end_ = static_cast<std::size_t>(after - path_.data()) + 1;
      if (problem != std::errc() || end_ > path_.size() || *after != ']')
        return fail_syntax("an index such as [2]", rest);
      if (end_ < path_.size() && path_[end_] != '.' && path_[end_] != '[')
        return fail_syntax("a dot or an index", path_.substr(end_));
      const Result<View> element = at_.index(position_);
      if (!element) return detach(element);
      // A composed slice shares its backing, which must outlast a borrowed element even if the slice grows.
      const bool has_backing = at_.kind() == Kind::slice && has_shape(at_.type(), ILK_SHAPE_COUNTED);
      const Object* owner = has_backing ? *static_cast<const Object* const*>(at_.address()) : Heap::owner_of(at_.raw());
      return end_ == path_.size() ? on_element(element->raw(), owner) : present(element->raw(), owner);
    }
    const std::size_t first = end_ == 0 ? 0 : end_ + 1;
    end_ = next_step(path_, first);
    if (path_.substr(first, end_ + 2 - first) == "operator[]") end_ = next_step(path_, end_ + 2);
    const std::string_view name = path_.substr(first, end_ - first);
    if (name.empty()) return fail_syntax("a name", path_.substr(first));
    if (at_.kind() == Kind::pointer || is_wrapper(at_.type())) {
      if (const Raw followed = follow_pointers(name); followed.failed()) return followed;
    }
    if (scope_->is_run_time_class())
      return end_ == path_.size() ? on_attribute(here(), name) : hooks_of(here()).get(here(), name);
    const Member* member = look_up(*scope_, name);
    if (!member) return fail_missing(*scope_, name);
    return end_ == path_.size() ? on_member(*member, here()) : Members::slots(*member).get(*member, here());
  }

  Raw follow_pointers(std::string_view name) {
    const Raw opened = open_up(at_.raw(), name);
    if (opened.failed()) return opened;
    at_ = Value::adopt(opened);
    scope_ = &at_.type();
    flags_ = 0;
    return done();
  }

  Raw fail_syntax(std::string_view expected, std::string_view rest) {
    end_ = path_.size();
    return fail(ErrorKind::syntax,
                {"expected ", expected, rest.empty() ? std::string(" at the end") : " at " + in_quotes(rest)});
  }

  /// Adds where the walk was to a failure of the step that began at `start`.
  [[nodiscard]] Raw locate(Raw failure, std::size_t start) const {
    const std::string_view way = path_.substr(0, path_.substr(start).starts_with('[') ? end_ : start);
    if (start == 0 && end_ == path_.size()) return within(failure, {}, way);
    return within(failure, {"in ", in_quotes(path_), ": "}, way);
  }

  const Type* scope_;
  Value at_;
  std::string_view path_;
  std::uintptr_t flags_;
  std::size_t end_ = 0;
  std::size_t position_ = 0;  // The latest index.
};

[[gnu::noinline]] Raw get_by_walking(const Type& scope, Raw self, std::string_view path) {
  return Walk(scope, self, path)
      .run([](const Member& member, Raw object) { return Members::slots(member).get(member, object); }, present,
           [](Raw object, std::string_view name) { return hooks_of(object).get(object, name); });
}

Raw get_in(const Type& scope, Raw self, std::string_view path) noexcept {
  return guarded([&] {
    if (is_for_hooks(self, path)) return hooks_of(self).get(self, path);
    // Scripts probe for names, so a plain miss is worth answering without a walk.
    if (scope.kind() == Kind::structure && !path.empty() && is_single(path) && !scope.is_run_time_class() &&
        !look_up(scope, path))
      return fail_missing(scope, path);
    return get_by_walking(scope, self, path);
  });
}

Raw set_in(const Type& scope, Raw self, std::string_view path, Raw value) noexcept {
  return guarded([&] {
    if (is_for_hooks(self, path)) return hooks_of(self).set(self, path, value);
    Walk walk(scope, self, path);
    return walk.run([&](const Member& member, Raw object) { return Members::slots(member).set(member, object, value); },
                    [&](Raw element, const Object*) { return walk.set_element(element, value); },
                    [&](Raw object, std::string_view name) { return hooks_of(object).set(object, name, value); });
  });
}

Raw call_in(const Type& scope, Raw self, std::string_view path, const Arguments& arguments) noexcept {
  return guarded([&] {
    if (is_for_hooks(self, path)) return hooks_of(self).call(self, path, arguments);
    if (const Member* member = scope.is_run_time_class() ? nullptr : look_up(scope, path))
      return call_member(*member, self, arguments);
    return Walk(scope, self, path)
        .run([&](const Member& member, Raw object) { return call_member(member, object, arguments); },
             [&](Raw element, const Object*) { return invoke_value(element, arguments); },
             [&](Raw object, std::string_view name) { return hooks_of(object).call(object, name, arguments); });
  });
}

}  // namespace

Raw get_attribute(Raw self, std::string_view name) noexcept { return get_in(self.type(), self, name); }
Raw set_attribute(Raw self, std::string_view name, Raw value) noexcept {
  return set_in(self.type(), self, name, value);
}
Raw set_static(const Type& scope, std::string_view name, Raw value) noexcept {
  return scope.is_run_time_class() ? set_attribute(value_of(scope), name, value) : set_in(scope, done(), name, value);
}
Raw call_attribute(Raw self, std::string_view name, const Arguments& arguments) noexcept {
  return call_in(self.type(), self, name, arguments);
}

}  // namespace detail

using detail::Members;
using detail::Raw;

const Member* Type::find_member(std::string_view name) const {
  const Member* member = detail::look_up(*this, name);
  return member && &Members::slots(*member) != &detail::ambiguous_slots ? member : nullptr;
}

Result<const Member&> Type::member(std::string_view name) const noexcept {
  return detail::guarded([&]() -> Result<const Member&> {
    if (const Member* member = find_member(name)) return *member;
    const Member* ambiguous = detail::look_up(*this, name);
    return Error::adopt(ambiguous ? detail::ambiguous_slots.get(*ambiguous, detail::done())
                                  : detail::fail_missing(*this, name));
  });
}

Result<Value> Type::get(std::string_view name) const noexcept {
  if (is_run_time_class()) return Result<Value>(detail::get_attribute(detail::value_of(*this), name));
  return Result<Value>(detail::get_in(*this, detail::done(), name));
}

Result<Value> Type::call_with(std::string_view name, const Arguments& arguments) const noexcept {
  if (is_run_time_class()) return Result<Value>(detail::call_attribute(detail::value_of(*this), name, arguments));
  return Result<Value>(detail::call_in(*this, detail::done(), name, arguments));
}

Result<Value> Handle::call_with(std::string_view name, const Arguments& arguments) const noexcept {
  return Result<Value>(detail::call_attribute(raw_, name, arguments));
}

Result<View> View::field(std::string_view name) const noexcept {
  return Result<View>(detail::guarded([&] {
    if (const Member* member = detail::look_up(type(), name)) return Members::slots(*member).view(*member, raw_);
    // The walk owns only what a getter made. That ends with the walk, and a view into it would dangle.
    const Raw start = detail::place_of(raw_);
    if (start.failed()) return start;
    const auto unless_owned = [](Raw place, const Object* owner) {
      if (place.failed() || !owner || !owner->is_sole_owner()) return place;
      return detail::fail(ErrorKind::lifetime,
                          {"it is part of a copy that a getter made, so it cannot be viewed in place"});
    };
    const auto view_member = [&](const Member& member, Raw object) {
      return unless_owned(Members::slots(member).view(member, object), detail::Heap::owner_of(object));
    };
    const auto view_attribute = [&](Raw object, std::string_view attribute) {
      if (const Member* member = detail::look_up(object.type(), attribute)) return view_member(*member, object);
      return detail::fail(ErrorKind::no_such_member, {object.type(), " has no slot or field ", in_quotes(attribute)});
    };
    return detail::Walk(type(), start, name).run(view_member, unless_owned, view_attribute);
  }));
}

}  // namespace ilk
