// Both ways through a shim: from C++ to an override, and from an override to the compiled base.
#include <algorithm>
#include <cstdio>

#include <ilk/classes/shim_methods.hpp>

#include "classes/instance.hpp"
#include "core/function.hpp"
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

[[gnu::tls_model("initial-exec")]] thread_local constinit BaseCall base_call{};

const Object* instance_of(const IlkShimLink& link) { return static_cast<const Object*>(link.ilk_instance); }

const void* find_shimmed_instance(const void* object, const std::type_info& real) noexcept {
  const auto is_real = [&](const KnownShim& shim) { return same_key(*shim.record.rtti, real); };
  // Each generation of a reloaded module has a shim of the same name.
  const std::uint64_t key = Name(real.name()).hash();
  const KnownShim* shim = shims_by_rtti.find(key, [&](const KnownShim& each) { return each.record.rtti == &real; });
  if (!shim) shim = shims_by_rtti.find(key, is_real);
  if (!shim) return nullptr;
  const std::ptrdiff_t offset_to_top = (*static_cast<const std::ptrdiff_t* const*>(object))[-2];
  const char* whole = static_cast<const char*>(object) + offset_to_top;
  const Object* instance = instance_of(*reinterpret_cast<const IlkShimLink*>(whole + shim->record.link_offset));
  return instance ? Heap::payload(*instance) : nullptr;
}

Raw instance_with(const Object& object) { return Raw::of(object.type(), Raw::counted, word(Heap::payload(object))); }

[[gnu::always_inline]] inline bool is_overridden(Raw self, const Name& name) {
  const Entry* entry = lookup_of(self.type()).find(name);
  return (entry && !entry->member) || !is_absent(find_in_dict(self, name));
}

constinit const IlkShimHost host{
    [](const IlkShimLink* link, const IlkVirtual* function) -> int {
      return static_cast<bool>(Override(*link, function->name));
    },
    [](const IlkShimLink* link, const IlkVirtual* function, const IlkWord* words, void* storage) {
      return Override(*link, function->name).call(*function, words, storage);
    },
    [](const IlkVirtual* function) { report_failed_override(function->name); },
    [](const IlkShimLink* link) { instance_of(*link)->release(); }};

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
    IlkShimLink& link = link_in(self, part);
    link.ilk_instance = self.object();
    link.ilk_host = &host;
    const auto require = [&](const char* name) {
      if (!is_overridden(self, Name(name)))
        lacking.append(lacking.empty() ? "" : ", ").append(part.owner->name()).append("::").append(name);
    };
    for (const auto* pure = static_cast<const PureVirtual*>(link.ilk_last_pure); pure; pure = pure->previous)
      require(pure->name);
    for (const IlkVirtual* function : part.shim->virtuals) {
      if (function->is_pure) require(function->name);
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

void report_failed_override(const char* name) noexcept {
  const Result<std::string> message = as_result([] { return Error::from_current_exception().message(); });
  std::fprintf(stderr, "ilk: the override of %s, which is noexcept, failed: %s\n", name,
               message ? message->c_str() : "there is no memory to say why");
}

Override::Override(const IlkShimLink& link, std::string_view name) : instance_(instance_of(link)), name_(name) {
  if (!instance_) return;
  if (base_call.instance == instance_ && base_call.name == name) {
    base_call = {};
  } else {
    is_overridden_ = is_overridden(instance_with(*instance_), name_);
  }
}

Value Override::run(const Arguments& arguments) const {
  if (!is_overridden_) {
    Error::adopt(
        fail(ErrorKind::unsupported, {"cannot call ", name_.text(), ": it is pure virtual, and no override applies"}))
        .rethrow();
  }
  // The override may make C++ let go of the object.
  const Value self{View(instance_with(*instance_))};
  Result<Value> result(guarded([&] { return call_on(self.raw(), name_, arguments); }));
  if (!result) result.error().rethrow();
  return *std::move(result);
}

IlkWord Override::call(const IlkVirtual& function, const IlkWord* words, void* storage) const {
  alignas(View) char room[ILK_MAX_PARAMETERS * sizeof(View)];
  auto* views = reinterpret_cast<View*>(room);
  for (std::size_t position = 0; position < function.parameter_count; ++position)
    ::new (views + position) View(view_argument(passed_type(function.uses[position + 1]), words[position]));
  Value result = run({{views, function.parameter_count}});
  if (function.uses[0].builtin == ILK_BUILTIN_VOID) return 0;

  const PassedType wanted = passed_type(function.uses[0]);
  const auto accepted = [&](Raw given) {
    if (given.failed()) refuse(Error::adopt(given));
    return given;
  };
  if (wanted.passing == Passing::value && !wanted.type->is_borrowing())
    return accepted(hand_back(result, wanted, storage)).payload;

  const View lent = lend(std::move(result), wanted.passing == Passing::const_reference ? wanted.type : nullptr);
  const Raw converted = accepted(convert(lent.raw(), *wanted.type, wanted.passing, true));
  if (wanted.passing != Passing::value || wanted.type->is_scalar()) return converted.payload;
  const Value view = Value::adopt(converted);
  return accepted(construct_from(storage, place_of(view.raw()))).payload;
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
    extras_of(instance_with(*instance_)).lent.set(name_.text(), std::move(result));
    return view;
  }
  return Result<View>(place_of(view.raw())).value();
}

void Override::refuse(Error error) const {
  Error::adopt(within(std::move(error).detach(), {"the result of the override of ", name_.text(), ": "})).rethrow();
}

}  // namespace ilk::detail

std::vector<std::string_view> ilk::protected_methods(const Type& base) {
  std::vector<std::string_view> names;
  const detail::ShimRecord* record = detail::find_shim(base);
  for (const Member* member : record ? record->shim->members() : std::span<const Member* const>()) {
    if (member->owner() == *record->shim && member->kind() == MemberKind::function) names.push_back(member->name());
  }
  return names;
}
