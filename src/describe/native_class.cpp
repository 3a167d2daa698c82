// Types for C structs.
#include <algorithm>
#include <bit>
#include <list>
#include <unordered_set>

#include "core/convert.hpp"
#include "core/immortal.hpp"
#include "core/registry.hpp"
#include "describe/native.hpp"

namespace ilk {
namespace detail {
namespace {

constexpr std::size_t least_spec_size = offsetof(IlkClassSpec, fields);
constexpr std::size_t most_spec_size = 4096;
constexpr std::size_t max_instance_size = std::size_t{1} << 31;
constexpr std::size_t max_instance_align = 4096;

/// Copies a spec of any version into one of this version.
Raw read_spec(const IlkClassSpec* given, IlkClassSpec& spec) {
  if (!given) return fail(ErrorKind::null_value, {"it has no description"});
  if (given->size < least_spec_size || given->size > most_spec_size || given->size % sizeof(void*) != 0)
    return fail(ErrorKind::out_of_range, {"its `size` is ", given->size, ", which is no sizeof(IlkClassSpec)"});
  const std::span bytes(reinterpret_cast<const char*>(given), given->size);
  const std::size_t known = std::min(bytes.size(), sizeof spec);
  std::memcpy(&spec, given, known);
  if (std::ranges::any_of(bytes.subspan(known), std::identity()))
    return fail(ErrorKind::unsupported, {"it uses members of IlkClassSpec that only a newer ilk knows"});
  return check_identifier(spec.name, true);
}

Raw check_class(const IlkClassSpec& spec) {
  if (!std::has_single_bit(spec.instance_align) || spec.instance_align > max_instance_align) {
    return fail(ErrorKind::out_of_range,
                {"its alignment, ", spec.instance_align, ", is not a power of two up to ", max_instance_align});
  }
  if (spec.instance_size == 0 || spec.instance_size > max_instance_size || spec.instance_size % spec.instance_align) {
    return fail(ErrorKind::out_of_range, {"its instance size, ", spec.instance_size,
                                          ", is not a positive multiple of its alignment up to ", max_instance_size});
  }
  if (spec.equal && !spec.hash) return fail(ErrorKind::unsupported, {"it has `equal` but no `hash`"});
  if (spec.hash && !spec.equal) return fail(ErrorKind::unsupported, {"it has `hash` but no `equal`"});
  return done();
}

struct NativeField {
  std::string_view name;
  const Type* type;
  std::size_t offset;
  bool is_const;
  const Metadata* metadata;

  [[nodiscard]] char* in(void* instance) const { return static_cast<char*>(instance) + offset; }
  [[nodiscard]] bool overlaps(const NativeField& other) const {
    return offset < other.offset + other.type->size() && other.offset < offset + type->size();
  }
};

/// The Type finds it through its lifecycle.
class NativeClass final : public CountingLifecycle, public Description {
 public:
  explicit NativeClass(const IlkClassSpec& spec) : CountingLifecycle{}, spec_(spec), type_(TypeState::make()) {
    const char* name = copy_text(spec.name).data();
    TypeState::complete(type_, name, {.is_aggregate = true});
  }

  [[nodiscard]] const Type& type() const { return type_; }

  /// Fails if the spec is inconsistent.
  Raw define(std::span<const Type* const> siblings) {
    std::unordered_set<std::string_view> names;
    const auto add = [&](std::string_view what, const char* name, auto add_member) {
      const Raw added = names.insert(name).second ? add_member() : fail(ErrorKind::ambiguous, {"it is named twice"});
      return added.failed() ? within(added, {what, in_quotes(name), ": "}, name) : added;
    };
    for (const IlkFieldSpec& field : listed(spec_.fields)) {
      if (const Raw added = add("field ", field.name, [&] { return add_field(field, siblings); }); added.failed())
        return added;
    }
    for (const IlkFunctionSpec& method : listed(spec_.methods)) {
      const auto add_method = [&] { return methods_.emplace_back().define(method, type_, false, siblings); };
      if (const Raw added = add("method ", method.name, add_method); added.failed()) return added;
    }
    metadata_ = &metadata_with(spec_.doc);
    define_lifecycle();
    if (spec_.equal) slots_.equal = equal, slots_.hash = hash;
    if (spec_.format || spec_.describe) slots_.describe = describe;
    TypeState::of(type_).slots = &slots_;
    TypeState::of(type_).context = &marker;
    TypeState::offer(type_, this);
    TypeState::add_description(type_, *this);
    return done();
  }

  void declare(Contents& contents) const override {
    contents.metadata = metadata_;
    contents.survey = Survey::listed;
    contents.may_have_own_destructor = spec_.finalize != nullptr;
    for (const NativeField& field : fields_) {
      Declaration& declaration = contents.add(MemberKind::field, field.name, *field.type);
      declaration.value = field.offset;
      declaration.is_const = field.is_const;
      declaration.metadata = field.metadata;
    }
    for (const NativeFunction& method : methods_) method.declare(contents);
  }

 private:
  Raw add_field(const IlkFieldSpec& spec, std::span<const Type* const> siblings) {
    if (const Raw named = check_identifier(spec.name, false); named.failed()) return named;
    if (spec.flags & ~ILK_SPEC_CONST) return fail(ErrorKind::unsupported, {"it has flags that are not a field's"});
    const Result<const Type&> type = find_mentioned(spec.type, spec.type_name, siblings);
    if (!type) return type.error().detach();
    if (type->size() == 0) return fail(ErrorKind::wrong_type, {"the size of ", *type, " is not known here"});
    if (spec.offset > spec_.instance_size || type->size() > spec_.instance_size - spec.offset) {
      return fail(ErrorKind::out_of_range, {"a ", *type, " at offset ", spec.offset, " lies outside the instance's ",
                                            spec_.instance_size, " bytes"});
    }
    if (spec.offset % type->align() != 0 || type->align() > spec_.instance_align) {
      return fail(ErrorKind::out_of_range, {"it is misaligned: ", *type, " needs ", type->align(), ", the offset is ",
                                            spec.offset, " and the instance is aligned to ", spec_.instance_align});
    }
    if (type->lifecycle().flags & CountingLifecycle::flag)
      return fail(ErrorKind::unsupported, {*type, " keeps its own count, so it cannot lie in another struct"});
    if (!type->is_default_constructible() || !type->is_destructible()) return fail_without_default(*type);
    const NativeField field{copy_text(spec.name), &*type, spec.offset, spec.flags != 0, &metadata_with(spec.doc)};
    const auto other = std::ranges::find_if(fields_, [&](const NativeField& each) { return each.overlaps(field); });
    if (other != fields_.end()) return fail(ErrorKind::out_of_range, {"it overlaps ", in_quotes(other->name)});
    fields_.push_back(field);
    const IlkLifecycle& lifecycle = type->lifecycle();
    if (lifecycle.construct || lifecycle.destroy || !(lifecycle.flags & ILK_TRIVIAL_COPY)) managed_.push_back(field);
    return done();
  }

  void define_lifecycle() {
    size = spec_.instance_size;
    align = static_cast<std::uint32_t>(spec_.instance_align);
    flags = ILK_CAN_CONSTRUCT | ILK_CAN_DESTROY | ILK_ZERO_FIRST | ILK_STAYS_INLINE;
    if (spec_.init || !managed_.empty())
      construct = [](const IlkLifecycle* self, void* storage) { of(self).begin(storage); };
    if (spec_.finalize || !managed_.empty())
      destroy = [](const IlkLifecycle* self, void* instance) { of(self).end(instance); };
    if (spec_.count) {
      flags |= CountingLifecycle::flag;
      count = [](const CountingLifecycle* self, void* instance, int change) {
        return of(self).spec_.count(instance, change);
      };
    }
    const auto is_copyable = [](const NativeField& field) { return field.type->is_copyable(); };
    if (((spec_.finalize || spec_.count) && !spec_.copy) || !std::ranges::all_of(managed_, is_copyable)) return;
    flags |= ILK_CAN_COPY | ILK_CAN_MOVE;
    if (!spec_.count) flags |= ILK_CAN_COPY_ASSIGN | ILK_CAN_MOVE_ASSIGN;
    if (!spec_.copy && managed_.empty()) {
      flags |= ILK_TRIVIAL_COPY;
      return;
    }
    manage = [](const IlkLifecycle* self, int operation, void* target, void* source) -> void* {
      operation == ILK_COPY || operation == ILK_MOVE ? of(self).copy(target, source) : of(self).assign(target, source);
      return nullptr;
    };
  }

  /// Runs `begin_field` on each managed field and then `finish`. If either throws, what was begun is ended.
  template <class BeginField, class Finish>
  void build(void* instance, BeginField begin_field, Finish finish) const {
    std::size_t begun = 0;
    try {
      for (; begun < managed_.size(); ++begun) begin_field(managed_[begun]);
      if (IlkError* error = nullptr; !finish(&error)) relay(Error::adopt(failure_from_c(error)));
    } catch (...) {
      end_fields(instance, begun);
      throw;
    }
  }

  void begin(void* instance) const {
    const auto begin_field = [&](const NativeField& field) {
      const IlkLifecycle& lifecycle = field.type->lifecycle();
      if (lifecycle.construct) lifecycle.construct(&lifecycle, field.in(instance));
    };
    build(instance, begin_field, [&](IlkError** error) { return !spec_.init || spec_.init(instance, error); });
  }

  void copy(void* target, void* source) const {
    std::memcpy(target, source, size);
    build(
        target, [&](const NativeField& field) { take_field(field, target, source, 0); },
        [&](IlkError** error) { return !spec_.copy || spec_.copy(target, source, error); });
  }

  /// The copy is made on the side, so that a failure leaves `target` as it was.
  void assign(void* target, void* source) const {
    const Blank spare(type_);
    copy(spare.storage(), source);
    end(target);
    std::memcpy(target, spare.storage(), size);
    for (const NativeField& field : managed_) take_field(field, target, spare.storage(), Raw::movable);
    end_fields(spare.storage(), managed_.size());
  }

  static void take_field(const NativeField& field, void* target, void* source, std::uintptr_t movable) {
    Result<void>::adopt(construct_from(field.in(target), Raw::of(*field.type, movable, word(field.in(source)))))
        .value();
  }

  void end(void* instance) const {
    if (spec_.finalize) spec_.finalize(instance);
    end_fields(instance, managed_.size());
  }

  void end_fields(void* instance, std::size_t begun) const {
    while (begun > 0) {
      const NativeField& field = managed_[--begun];
      const IlkLifecycle& lifecycle = field.type->lifecycle();
      if (lifecycle.destroy) lifecycle.destroy(&lifecycle, field.in(instance));
    }
  }

  static const NativeClass& of(const IlkLifecycle* lifecycle) { return *static_cast<const NativeClass*>(lifecycle); }

  /// The C class that `type` is or, if it has inherited these slots, derives from.
  static const NativeClass* of(const Type& type) {
    if (TypeState::of(type).context == &marker) return &of(&type.lifecycle());
    for (const Base& base : type.bases()) {
      if (const NativeClass* found = of(*base.type)) return found;
    }
    return nullptr;
  }

  /// Gives `use(class, instance)`, unless `self` has been given away.
  template <class Use>
  static Raw with_instance(Raw self, Use use) {
    const NativeClass& native = *of(self.type());
    const Raw place = convert(self, native.type_, Passing::const_reference, true);
    return place.failed() ? place : use(native, pointer(place.payload));
  }

  static Raw equal(Raw self, Raw other) {
    if (self.type() != other.type()) return argument(false).raw();
    return with_instance(self, [&](const NativeClass& native, const void* first) {
      return with_instance(other, [&](const NativeClass&, const void* second) {
        return argument(native.spec_.equal(first, second)).raw();
      });
    });
  }

  static Raw hash(Raw self) {
    return with_instance(self, [](const NativeClass& native, const void* instance) {
      return argument(native.spec_.hash(instance)).raw();
    });
  }

  static Raw describe(Raw self, bool for_debugging) {
    return with_instance(self, [&](const NativeClass& native, const void* instance) {
      const IlkClassSpec& spec = native.spec_;
      const auto write = (for_debugging && spec.describe) || !spec.format ? spec.describe : spec.format;
      std::string text(127, '\0');
      int length = write(instance, text.data(), text.size() + 1);
      if (std::cmp_greater(length, text.size())) {
        text.resize(static_cast<std::size_t>(length));
        length = write(instance, text.data(), text.size() + 1);
      }
      if (length < 0) return fail(ErrorKind::unsupported, {native.type_, " could not describe itself"});
      return make_string(std::string_view(text).substr(0, static_cast<std::size_t>(length)));
    });
  }

  static constexpr char marker = 0;  // Its address is the context of every such Type.

  IlkClassSpec spec_;  // Only its numbers and callbacks outlast `define`.
  const Type& type_;
  const Metadata* metadata_ = nullptr;
  TypeSlots slots_;
  std::vector<NativeField> fields_;
  std::vector<NativeField> managed_;  // Those that are more than their bytes.
  std::list<NativeFunction> methods_;
};

Error refuse_class(Raw failure, const char* name) {
  return Error::adopt(within(failure, {"cannot register ", name ? in_quotes(name) : "a class", ": "}));
}

}  // namespace

Result<std::vector<const Type*>> make_native_classes(std::span<const IlkClassSpec* const> specs) {
  std::list<NativeClass> classes;
  std::vector<const Type*> types;
  for (const IlkClassSpec* given : specs) {
    IlkClassSpec spec{};
    Raw checked = read_spec(given, spec);
    if (!checked.failed()) checked = check_class(spec);
    if (!checked.failed() && std::ranges::count(types, spec.name, &Type::name) != 0)
      checked = fail(ErrorKind::ambiguous, {"it is named twice"});
    if (checked.failed()) return refuse_class(checked, spec.name);
    types.push_back(&classes.emplace_back(spec).type());
  }
  for (NativeClass& each : classes) {
    if (const Raw defined = each.define(types); defined.failed())
      return refuse_class(defined, std::string(each.type().name()).c_str());
  }
  auto& kept = global<std::list<NativeClass>>();
  kept.splice(kept.end(), classes);
  return types;
}

}  // namespace detail

Result<const Type&> register_class(const IlkClassSpec& spec) noexcept {
  using namespace detail;
  return guarded([&]() -> Result<const Type&> {
    static_cast<void>(find_type(""));  // The built-in names arrive at the first miss, which must not hold the lock.
    const auto lock = lock_registry();
    const IlkClassSpec* const specs[] = {&spec};
    const Result<std::vector<const Type*>> made = make_native_classes(specs);
    if (!made) return made.error();
    const Type& type = *made->front();
    if (const auto known = ilk::type(type.name()); known || known.error().kind() == ErrorKind::ambiguous)
      return refuse_class(fail(ErrorKind::ambiguous, {"another type has that name"}), spec.name);
    add_described(type);
    add_global_name(type.name(), type, "a registered C class");
    return type;
  });
}

}  // namespace ilk
