// What a type has become through reloads.
#include <algorithm>
#include <unordered_set>

#include <ilk/module/reload.hpp>

#include "classes/class_state.hpp"
#include "core/immortal.hpp"
#include "module/state.hpp"
#include "reflect/composed.hpp"
#include "reflect/plan.hpp"

namespace ilk {
namespace detail {
namespace {

/// The named composed types that have been made again.
struct Renamed {
  std::unordered_map<const Type*, const Type*> successors;
};

/// The types that `type` was put together from. A compiled class has none: only a new build can change it.
std::vector<const Type*> ingredients_of(const Type& type) {
  std::vector<const Type*> types;
  if (type.is_run_time_class()) {
    for (const Type& base : state_of(type).bases) types.push_back(&base);
    for (const Part& part : state_of(type).layout.parts) types.push_back(part.is_base() ? part.owner : part.stored);
    std::erase(types, nullptr);
  }
  for (const PassedType& part : structure_of(type).parts) types.push_back(part.type);
  if (const Composed* composed = composed_of(type); composed && composed->underlying) {
    types.push_back(composed->underlying);
    for (const DeclaredField& field : composed->fields) types.push_back(field.type);
    for (const DeclaredMethod& method : composed->methods) types.push_back(method.type);
  }
  return types;
}

/// `type` and all that it is made of, however indirectly.
std::vector<const Type*> all_within(const Type& type) {
  std::vector<const Type*> types{&type};
  std::unordered_set<const Type*> seen{&type};
  for (std::size_t position = 0; position < types.size(); ++position) {
    for (const Type* ingredient : ingredients_of(*types[position])) {
      if (seen.insert(ingredient).second) types.push_back(ingredient);
    }
  }
  return types;
}

std::vector<const Type*> retired_in(const Type& type) {
  const auto lock = lock_registry();
  std::vector<const Type*> types = all_within(type);
  std::erase_if(types, [](const Type* each) { return !is_retired(*each); });
  return types;
}

const Type& renew(const Type& type);

[[noreturn]] void refuse_gone(const Type& type) {
  throw Error::adopt(fail(ErrorKind::no_such_type, {"the new build has no ", type}));
}

const Type* find_by_any_name(const Recording& recording, std::string_view name) {
  if (const Type* same = recording.names.find(name)) return same;
  const auto renamed = std::ranges::find_if(recording.described, [&](const Type* each) {
    return std::ranges::count(each->metadata().former_names, name) != 0;
  });
  return renamed == recording.described.end() ? nullptr : *renamed;
}

/// Follows a described class or enum through each later generation, by any name that it has had.
const Type* follow_name(const Type& type) {
  const Binary& owner = *owner_of(type);
  const Type* latest = &type;
  std::vector<std::string_view> names{type.name()};  // Latest first.
  for (const ModuleState* generation : owner.lineage->generations) {
    if (generation->binary->loaded_at <= owner.loaded_at) continue;
    const Type* found = nullptr;
    for (auto name = names.begin(); !found && name != names.end(); ++name)
      found = find_by_any_name(generation->recording, *name);
    if (!found) continue;
    latest = found;
    std::erase(names, found->name());
    names.insert(names.begin(), found->name());
  }
  return is_retired(*latest) ? nullptr : latest;
}

/// Only a new build can supply the code of a compiled type, so this looks among all that the new builds mention.
const Type& renew_compiled(const Type& type) {
  const auto lock = lock_registry();
  if (TypeState::of(type).first_description) {
    if (const Type* described = owner_of(type) ? follow_name(type) : nullptr) return *described;
    refuse_gone(type);
  }
  const Structure& old = structure_of(type);
  std::vector<PassedType> parts;
  for (const PassedType& part : old.parts) parts.push_back({&renew(*part.type), part.passing});
  const auto template_of = [](const Structure& each) {
    return std::string_view(each.template_name ? each.template_name : "");
  };

  const Type* found = nullptr;
  for (const Type* each : compiled_types()) {
    const Structure& other = structure_of(*each);
    const bool is_alike = other.kind == old.kind && other.flags == old.flags && other.length == old.length &&
                          other.is_elem_const == old.is_elem_const && std::ranges::equal(other.parts, parts) &&
                          template_of(other) == template_of(old) && !is_retired(*each);
    if (!is_alike) continue;
    // The key tells apart what the structure does not, such as a comparator. It differs if a part was renamed.
    const std::type_info *key = TypeState::of(*each).key, *old_key = TypeState::of(type).key;
    if (key && old_key ? std::strcmp(key->name(), old_key->name()) == 0 : key == old_key) return *each;
    if (!std::ranges::equal(parts, old.parts)) found = each;
  }
  if (!found) refuse_gone(type);
  return *found;
}

Raw define_again(const Type& type, const Composed& old) {
  std::vector<MethodDefinition> methods;
  for (const DeclaredMethod& method : old.methods) {
    if (!method.body.is_void()) methods.push_back({method.name, renew(*method.type), method.body, method.receiver});
  }
  define_type(type, renew(*old.underlying), methods).value();
  return done();
}

/// Named types may refer to one another, so all are declared first, and each is defined once its parts are.
const Type& renew_named(const Type& type) {
  auto& successors = global<Renamed>().successors;
  if (const auto known = successors.find(&type); known != successors.end()) return renew(*known->second);
  std::vector<const Type*> pending = all_within(type);
  std::erase_if(pending, [&](const Type* each) {
    return !composed_of(*each) || !composed_of(*each)->is_named || successors.contains(each) ||
           retired_in(*each).empty();
  });
  const std::vector<const Type*> all = pending;
  for (const Type* old : all) successors.emplace(old, &declare_type(old->name()).value());
  while (!pending.empty()) {
    Value outcome;
    const auto define = [&](const Type* old) {
      outcome = Value::adopt(guarded_walk([&] { return define_again(*successors.at(old), *composed_of(*old)); }));
      return !outcome.raw().failed();
    };
    if (std::erase_if(pending, define) != 0) continue;
    for (const Type* old : all) successors.erase(old);
    checked(outcome.detach());
  }
  for (const Type* old : all) {
    retire(*old);
    add_global_name(old->name(), *successors.at(old), "a run-time definition");
  }
  return *successors.at(&type);
}

const Type& renew_composed(const Type& type, const Composed& composed) {
  const auto lock = lock_registry();
  if (composed.is_named) return renew_named(type);
  const auto renew_all = [](std::span<const PassedType> parts) {
    std::vector<const Type*> types;
    for (const PassedType& part : parts) types.push_back(&renew(*part.type));
    return types;
  };
  switch (type.kind()) {
    case Kind::pointer:
      return pointer_to(renew(*type.elem())).value();
    case Kind::array:
      return array_of(type.len(), renew(*type.elem())).value();
    case Kind::slice:
      return slice_of(renew(*type.elem())).value();
    case Kind::map:
      return map_of(renew(*type.key()), renew(*type.elem())).value();
    case Kind::chan: {
      const bool sends = has_shape(type, ILK_SHAPE_SENDS), receives = has_shape(type, ILK_SHAPE_RECEIVES);
      return chan_of(!sends ? ChanDir::receive : receives ? ChanDir::both : ChanDir::send, renew(*type.elem())).value();
    }
    case Kind::func:
      return func_of(renew_all(type.parameters()), renew_all(type.results()), has_shape(type, ILK_SHAPE_VARIADIC))
          .value();
    case Kind::interface: {
      std::vector<MethodSpec> methods;
      for (const DeclaredMethod& method : composed.methods) methods.push_back({method.name, renew(*method.type)});
      return interface_of(methods).value();
    }
    default: {
      std::vector<FieldSpec> fields;
      for (const DeclaredField& field : composed.fields) {
        fields.push_back({field.name, renew(*field.type), field.tag, field.is_embedded,
                          field.is_exported ? Exported::yes : Exported::no});
      }
      return struct_of(fields).value();
    }
  }
}

/// The class that the same body makes of the new bases.
Class remake_class(const ClassState& state) {
  Bases bases;
  for (const Type& base : state.bases) bases.emplace_back(renew(base));
  Namespace body = state.attributes;
  std::vector<Slot> own_slots;
  for (const Part& part : state.layout.parts) {
    if (part.shim && !find_shim(renew(*part.owner))) {
      throw Error::adopt(fail(ErrorKind::unsupported, {state.type(), " overrides ", *part.owner,
                                                       " through a shim, and none was added for the new build"}));
    }
    if (part.is_base() || *part.owner != state.type()) continue;
    own_slots.push_back(part.stored ? Slot(part.slot().text, renew(*part.stored)) : Slot(part.slot().text));
    body.erase(part.slot().text);
  }
  if (state.layout.has_dict) own_slots.emplace_back("__dict__");
  if (body.find("__slots__")) body.set(slots(std::move(own_slots)));
  return define_class(state.type().type(), state.name, bases, std::move(body), {}).value();
}

/// Making a class runs the user's hooks, so it is done outside the lock. The first to finish wins.
const Type& renew_class(const Type& type) {
  ClassState& state = state_of(type);
  auto lock = lock_registry();
  const bool is_known = state.successor.get() != nullptr;
  lock.unlock();
  if (!is_known) {
    const Class made = remake_class(state);
    const auto relocked = lock_registry();
    if (!state.successor.get()) state.successor = Ref<const Type>(made.as_type());
  }
  return renew(*state.successor);
}

const Type& renew(const Type& type) {
  if (retired_in(type).empty()) return type;
  if (type.is_run_time_class()) return renew_class(type);
  const Composed* composed = composed_of(type);
  if (!composed) return renew_compiled(type);
  // If a part is gone, this fails before any named type is begun.
  for (const Type* part : retired_in(type)) {
    if (!composed_of(*part)) renew(*part);
  }
  return renew_composed(type, *composed);
}

}  // namespace
}  // namespace detail

Result<const Type&> newest(const Type& type) noexcept {
  using namespace detail;
  const Raw found = guarded_walk([&] { return Raw::of(renew(type), 0, 0); });
  if (found.failed()) return Error::adopt(found);
  return found.type();
}

}  // namespace ilk
