// Declaring and defining named types.
#include <algorithm>

#include <ilk/reflect/queries.hpp>

#include "core/function.hpp"
#include "core/immortal.hpp"
#include "core/registry.hpp"
#include "reflect/composed.hpp"

namespace ilk {
namespace detail {
namespace {

Result<const Type&> declare_named(std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos)
    return rejection(ErrorKind::syntax, {"expected the name of a type, got ", in_quotes(name)});
  if (const Type* known = find_type(name); known && !composed_of(*known))
    return rejection(ErrorKind::ambiguous, {in_quotes(name), " is the name of a compiled type"});
  const auto lock = lock_registry();
  const Type& type = TypeState::make();
  make_composed(type).is_named = true;
  TypeState::of(type).name = copy_text(name).data();
  return type;
}

Raw check_underlying(const Type& type) {
  // These are what they are by their identity, and not by a structure that another type could have too.
  const bool is_special = (!composed_of(type) && (TypeState::of(type).slots != &no_slots || !type.is_immortal())) ||
                          type == type_of<std::nullptr_t>() || (type.kind() == Kind::string && type.is_borrowing());
  return is_special ? fail(ErrorKind::unsupported, {type, " cannot be given another name"}) : check_complete(type);
}

Raw check_methods(const Type& underlying, const std::vector<MethodDefinition>& methods) {
  if (methods.empty()) return done();
  if (underlying.kind() == Kind::pointer || underlying.kind() == Kind::interface)
    return fail(ErrorKind::unsupported, {"a pointer or an interface cannot declare methods"});
  std::unordered_set<std::string_view> taken;
  for (const Member* member : underlying.fields()) {
    if (member->owner() == underlying && member->kind() == MemberKind::field) taken.insert(member->name());
  }
  for (const MethodDefinition& method : methods) {
    if (const Raw checked = take_method(method.name, method.type, taken); checked.failed()) return checked;
    if (!is_callable(method.body.type()))
      return fail(ErrorKind::wrong_type, {"the body of ", in_quotes(method.name), " cannot be called"});
  }
  return done();
}

/// Adding a description, even one that says nothing, makes a type work its members out again.
struct Reminder final : Description {
  void declare(Contents&) const override {}
};

Raw define_named(const Type& type, const Type& given, const std::vector<MethodDefinition>& methods) {
  const auto lock = lock_registry();
  auto* composed = const_cast<Composed*>(composed_of(type));
  if (!composed || composed->underlying)
    return fail(ErrorKind::wrong_type, {"expected a type from declare_type that is not defined yet"});
  const Type& underlying = underlying_type(given);
  if (const Raw checked = check_underlying(underlying); checked.failed()) return checked;
  if (const Raw checked = check_methods(underlying, methods); checked.failed()) return checked;

  std::vector<DeclaredMethod> declared;
  if (composed_of(underlying)) declared = composed_of(underlying)->methods;
  for (const MethodDefinition& method : methods)
    declared.push_back({copy_text(method.name), &underlying_type(method.type), method.receiver, method.body});
  std::ranges::sort(declared, {}, &DeclaredMethod::name);
  composed->methods = std::move(declared);
  composed->underlying = &underlying;
  composed->depth = depth_of(underlying);
  Structure structure = structure_of(underlying);
  structure.kind = underlying.kind();
  publish(type, *composed, structure, &underlying.lifecycle());
  for (const Type* embedder : composed->embedders) TypeState::add_description(*embedder, make_immortal<Reminder>());
  add_global_name(type.name(), type, "a run-time definition");
  add_described(type);
  return done();
}

}  // namespace
}  // namespace detail

Result<const Type&> declare_type(std::string_view name) noexcept {
  return detail::guarded([&] { return detail::declare_named(name); });
}

Result<void> define_type(const Type& declared, const Type& underlying,
                         const std::vector<MethodDefinition>& methods) noexcept {
  return Result<void>::adopt(detail::guarded([&] {
    const detail::Raw defined = detail::define_named(declared, underlying, methods);
    if (!defined.failed()) return defined;
    return detail::within(defined, {"cannot define ", declared, ": "});
  }));
}

Result<const Type&> named_type(std::string_view name, const Type& underlying,
                               const std::vector<MethodDefinition>& methods) noexcept {
  const Result<const Type&> declared = declare_type(name);
  if (!declared) return declared.error();
  const Result<void> defined = define_type(*declared, underlying, methods);
  if (!defined) return defined.error();
  return *declared;
}

}  // namespace ilk
