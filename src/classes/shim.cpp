// Both ways through a shim: from C++ to an override, and from an override to the compiled base.
#include <algorithm>

#include "classes/instance.hpp"
#include "core/immortal.hpp"
#include "core/registry.hpp"

namespace ilk::detail {
namespace {

struct KnownShim {
  std::uint64_t key;
  ShimRecord record;

  [[nodiscard]] std::uint64_t hash() const { return key; }
};

constinit AppendOnlyMap<KnownShim> shims_by_base;
constinit AppendOnlyMap<KnownShim> shims_by_rtti;

/// A compiled method's thunk calls virtually. This tells the shim that it reaches to go on to the base, once.
struct BaseCall {
  const Object* instance;
  std::string_view name;
};

thread_local constinit BaseCall base_call{};

const void* find_shimmed_instance(const void* object, const std::type_info& real) noexcept {
  const auto is_real = [&](const KnownShim& shim) { return same_key(*shim.record.rtti, real); };
  // Each generation of a reloaded module has a shim of the same name.
  const std::uint64_t key = Name(real.name()).hash();
  const KnownShim* shim = shims_by_rtti.find(key, [&](const KnownShim& each) { return each.record.rtti == &real; });
  if (!shim) shim = shims_by_rtti.find(key, is_real);
  if (!shim) return nullptr;
  const std::ptrdiff_t offset_to_top = (*static_cast<const std::ptrdiff_t* const*>(object))[-2];
  const char* whole = static_cast<const char*>(object) + offset_to_top;
  const Object* instance = reinterpret_cast<const ShimLink*>(whole + shim->record.link_offset)->ilk_instance;
  return instance ? Heap::payload(*instance) : nullptr;
}

Raw instance_with(const Object& object) { return Raw::of(object.type(), Raw::counted, word(Heap::payload(object))); }

bool is_overridden(Raw self, std::string_view text) {
  const Name name(text);
  const Entry* entry = lookup_of(self.type()).find(name);
  return (entry && !entry->member) || !is_absent(find_in_dict(self, name));
}

}  // namespace

const ShimRecord* find_shim(const Type& base) noexcept {
  const KnownShim* known =
      shims_by_base.find(base.id(), [&](const KnownShim& shim) { return shim.record.base == &base; });
  return known ? &known->record : nullptr;
}

Raw add_shim(const ShimRecord& record) noexcept {
  return guarded([&] {
    if (record.base->kind() != Kind::structure)
      return fail(ErrorKind::no_such_type, {"cannot add a shim for ", *record.base, ", which is not described"});
    const auto lock = lock_registry();
    if (find_shim(*record.base)) return done();
    shims_by_rtti.insert(make_immortal<KnownShim>(Name(record.rtti->name()).hash(), record));
    instance_finder.store(find_shimmed_instance, std::memory_order_release);
    shims_by_base.insert(make_immortal<KnownShim>(record.base->id(), record));
    return done();
  });
}

Raw link_shims(Raw self) {
  std::string lacking;
  for (const Part& part : state_of(self.type()).layout.parts) {
    if (!part.shim) continue;
    ShimLink& link = link_in(self, part);
    link.ilk_instance = self.object();
    for (const PureVirtual* pure = link.ilk_last_pure; pure; pure = pure->previous) {
      if (!is_overridden(self, pure->name))
        lacking.append(lacking.empty() ? "" : ", ").append(part.owner->name()).append("::").append(pure->name);
    }
  }
  if (lacking.empty()) return done();
  return Error(ErrorKind::unsupported, "it is abstract, as it does not override " + lacking).detach();
}

Raw call_as_base(const Member& member, Raw receiver, Raw instance, const Arguments& arguments) {
  if (!state_of(instance.type()).layout.has_shim) return call_member(member, receiver, arguments);
  const BaseCall outer = std::exchange(base_call, {instance.object(), member.name()});
  const Raw result = call_member(member, receiver, arguments);
  base_call = outer;
  return result;
}

Override::Override(const ShimLink& link, std::string_view name) : instance_(link.ilk_instance), name_(name) {
  if (!instance_) return;
  if (base_call.instance == instance_ && base_call.name == name) {
    base_call = {};
  } else {
    is_overridden_ = is_overridden(instance_with(*instance_), name);
  }
}

Value Override::run(const Arguments& arguments) const {
  if (!is_overridden_) {
    Error::adopt(fail(ErrorKind::unsupported, {"cannot call ", name_, ": it is pure virtual, and no override applies"}))
        .rethrow();
  }
  // The override may make C++ let go of the object.
  const Value self{View(instance_with(*instance_))};
  Result<Value> result(guarded([&] { return call_on(self.raw(), Name(name_), arguments); }));
  if (!result) result.error().rethrow();
  return *std::move(result);
}

View Override::lend(Value result, const Type* referred) const {
  if (referred && (result.raw().tag & Raw::immediate || !result.is_a(*referred))) {
    Temporaries temporaries;
    const Raw converted = convert_to_store(result.raw(), *referred, temporaries);
    const Raw copy = converted.failed() ? converted : make_copy(converted);
    if (copy.failed()) refuse(Error::adopt(copy));
    result = Value::adopt(copy);
  }
  const View view = result;
  const Object* owner = Heap::owner_of(view.raw());
  if (owner && owner->is_sole_owner() && owner != instance_) {
    extras_of(instance_with(*instance_)).lent.set(name_, std::move(result));
    return view;
  }
  return Result<View>(place_of(view.raw())).value();
}

void Override::refuse(Error error) const {
  Error::adopt(within(std::move(error).detach(), {"the result of the override of ", name_, ": "})).rethrow();
}

}  // namespace ilk::detail
