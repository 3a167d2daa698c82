// Making and completing a Type, and what it says about itself.
#include <array>

#include "core/failure.hpp"
#include "core/immortal.hpp"
#include "core/table.hpp"

namespace ilk {
namespace detail {
namespace {

constinit std::atomic<std::uint32_t> next_id = builtin_count;

}  // namespace

constinit const TypeSlots no_slots{};
constinit std::atomic<InstanceFinder> instance_finder = nullptr;

const Type& TypeState::make_class(void* storage, const Type& metaclass, TypeState& state, const IlkLifecycle& lifecycle,
                                  bool is_counted) noexcept {
  state.structure.kind = Kind::structure;
  Type& made = *::new (storage) Type(&metaclass, &empty_table, next_id++, Kind::structure, 0, &lifecycle, nullptr,
                                     &state, is_counted);
  made.is_run_time_class_ = true;
  return made;
}

const Type& TypeState::make() {
  TypeState& state = make_immortal<TypeState>();
  return *::new (immortal_memory().allocate(sizeof(Type), alignof(Type)))
      Type(&builtin_types[builtin_metaclass], &empty_table, next_id++, Kind::opaque, 0, &no_lifecycle, nullptr, &state);
}

void TypeState::define(const Type& type, const Structure& structure) noexcept {
  auto& made = const_cast<Type&>(type);
  const Kind kind = structure.kind;
  of(type).structure = structure;
  const bool has_elem =
      !structure.parts.empty() && kind != Kind::structure && kind != Kind::variant && kind != Kind::func;
  if (has_elem) made.elem_ = structure.parts[0].type;
  std::size_t scalar_size = 0;
  if (kind == Kind::boolean) scalar_size = 1;
  if (is_integer(kind)) scalar_size = std::size_t{1} << (static_cast<int>(kind) - static_cast<int>(Kind::int8)) % 4;
  if (is_floating(kind)) scalar_size = kind == Kind::float32 ? 4 : 8;
  if (kind == Kind::enumeration) scalar_size = made.elem_->size();
  if ((kind == Kind::pointer || kind == Kind::func) && (structure.flags & ILK_SHAPE_BORROWS))
    scalar_size = sizeof(void*);
  made.scalar_size_ = static_cast<std::uint8_t>(scalar_size);
  of(type).is_aggregate = kind == Kind::structure;
  type.kind_.store(kind, MemoryOrder::release);
}

void TypeState::offer(const Type& type, const IlkLifecycle* lifecycle) noexcept {
  if (lifecycle && &type.lifecycle() == &no_lifecycle) type.lifecycle_.store(lifecycle, MemoryOrder::release);
}

void TypeState::add_description(const Type& type, const Description& description) noexcept {
  const Description** end = &of(type).first_description;
  while (*end) end = &(*end)->next_;
  *end = &description;
  if (std::exchange(of(type).contents, nullptr)) forget_tables_with(type);
}

void TypeState::remove_description(const Type& type, const Description& description) noexcept {
  const Description** link = &of(type).first_description;
  while (*link != &description) link = &(*link)->next_;
  *link = description.next_;
}

void TypeState::replace_lifecycle(const Type& type, const IlkLifecycle& lifecycle) noexcept {
  type.lifecycle_.store(&lifecycle, MemoryOrder::release);
}

void TypeState::complete(const Type& type, const char* name, ClassFacts facts) noexcept {
  TypeState& state = of(type);
  state.name.store(name, std::memory_order_release);
  state.rtti.store(facts.rtti, std::memory_order_release);
  state.is_abstract.store(facts.is_abstract, std::memory_order_release);
  state.is_aggregate.store(facts.is_aggregate, std::memory_order_release);
  if (type.kind() == Kind::opaque) type.kind_.store(Kind::structure, MemoryOrder::release);
}

void TypeState::set_table(const Type& type, const MemberTable& table) noexcept {
  type.table_.store(&table, MemoryOrder::release);
}

}  // namespace detail

using detail::table_of;
std::string_view to_string(Kind kind) noexcept {
  static constexpr std::array names{"void",    "bool",   "int8",     "int16",   "int32",   "int64",     "uint8",
                                    "uint16",  "uint32", "uint64",   "float32", "float64", "string",    "enum",
                                    "pointer", "array",  "slice",    "struct",  "opaque",  "complex64", "complex128",
                                    "map",     "set",    "optional", "variant", "func",    "interface", "chan"};
  static_assert(names.size() == static_cast<std::size_t>(Kind::chan) + 1);
  return names[static_cast<std::size_t>(kind)];
}

std::string_view Type::name() const {
  if (const char* known = state_->name.load(std::memory_order_acquire)) return known;
  const auto lock = detail::lock_registry();
  if (!state_->name) state_->name = detail::copy_text(detail::make_name(*this)).data();
  return state_->name.load();
}

bool Type::is_polymorphic() const noexcept { return state_->rtti.load(std::memory_order_acquire) != nullptr; }
bool Type::is_abstract() const noexcept { return state_->is_abstract.load(std::memory_order_acquire); }
bool Type::is_elem_const() const noexcept { return state_->structure.is_elem_const; }
bool Type::has_shape(IlkShapeFlags flag) const noexcept { return detail::has_shape(*this, flag); }
const void* Type::operations_table() const noexcept { return state_->structure.operations; }
bool Type::is_borrowing() const noexcept { return has_shape(ILK_SHAPE_BORROWS); }
std::size_t Type::len() const noexcept { return kind() == Kind::func ? 0 : state_->structure.length; }

const Type* Type::key() const noexcept {
  return kind() == Kind::map || kind() == Kind::set ? state_->structure.parts.back().type : nullptr;
}

std::span<const PassedType> Type::alternatives() const noexcept {
  return kind() == Kind::variant ? state_->structure.parts : std::span<const PassedType>();
}

std::span<const PassedType> Type::parameters() const noexcept {
  return kind() == Kind::func ? state_->structure.parts.subspan(state_->structure.length)
                              : std::span<const PassedType>();
}

std::span<const PassedType> Type::results() const noexcept {
  return kind() == Kind::func ? state_->structure.parts.first(state_->structure.length) : std::span<const PassedType>();
}

Result<TimeUnit> Type::time_unit() const noexcept {
  return detail::guarded([&]() -> Result<TimeUnit> {
    if (!detail::has_shape(*this, ILK_SHAPE_DURATION | ILK_SHAPE_INSTANT)) {
      return Error::adopt(detail::fail(ErrorKind::wrong_type, {*this, " is no duration or time point"}));
    }
    const auto& unit = detail::operations_of<IlkTimeUnit>(*this);
    return TimeUnit{unit.numerator, unit.denominator, unit.clock ? &detail::resolve(*unit.clock) : nullptr};
  });
}

bool Type::has_hidden_state() const { return table_of(*this).has_hidden_state; }
std::span<const Base> Type::bases() const { return table_of(*this).contents->bases; }
std::span<const Member* const> Type::members() const { return table_of(*this).visible; }
std::span<const Member* const> Type::fields() const { return table_of(*this).fields; }
std::span<const Overload* const> Type::constructors() const { return table_of(*this).contents->constructors.overloads; }
std::span<const Enumerator> Type::enumerators() const { return table_of(*this).contents->enumerators; }
const Metadata& Type::metadata() const { return *table_of(*this).contents->metadata; }

std::uint32_t descriptions_version() noexcept { return detail::tables_version.load(std::memory_order_relaxed); }

}  // namespace ilk
