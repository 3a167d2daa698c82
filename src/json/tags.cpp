#include "tags.hpp"

#include <algorithm>

namespace ilk::json::detail {
namespace {

bool may_stand_for(const Type& type, const Type& declared) {
  if (declared.kind() != Kind::interface) return type.is_a(declared);
  if (type.kind() == Kind::interface) return false;
  if (checked(implements(type, declared))) return true;
  const Result<const Type&> pointer = type.is_run_time_class() ? type : pointer_to(type);
  return pointer && checked(implements(*pointer, declared));
}

}  // namespace

std::vector<Class> taggable_types(const Type& declared, std::span<const Class> extra) {
  std::vector<Class> found;
  const auto add = [&](const Class& type) {
    if (may_stand_for(type, declared) && std::ranges::count(found, type) == 0) found.push_back(type);
  };
  add(declared);
  std::ranges::for_each(extra, add);
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (found[next].as_type().is_run_time_class()) std::ranges::for_each(found[next].subclasses(), add);
  }
  if (!declared.is_run_time_class()) {
    for (const Type* type : types()) add(*type);
  }
  return found;
}

Result<Class> type_for_tag(const Type& declared, std::string_view name, std::span<const Class> extra) {
  // This also picks the newest of the types that reloading has given one name.
  if (const Type* type = find_type(name); type && answers_to(*type, name) && may_stand_for(*type, declared))
    return Class(*type);
  const std::vector<Class> candidates = taggable_types(declared, extra);
  std::vector<std::string_view> names;
  std::vector<Class> matches;
  for (const Class& each : candidates) {
    names.push_back(stored_name(each));
    const Type* current = find_type(each.name());
    const bool is_replaced = !each.as_type().is_run_time_class() && current && *current != each.as_type();
    if (answers_to(each, name) && !is_replaced) matches.push_back(each);
  }
  if (matches.size() == 1) return matches[0];
  if (matches.size() > 1) return Error(ErrorKind::ambiguous, words(in_quotes(name), " names more than one type"));
  return Error(ErrorKind::no_such_type,
               words(in_quotes(name),
                     declared.kind() == Kind::interface ? " names no type that implements " : " names no subclass of ",
                     declared.name(), did_you_mean(name, names)));
}

}  // namespace ilk::json::detail
