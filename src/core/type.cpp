// Making and completing a Type, and what it says about itself.
#include <cxxabi.h>

#include <array>
#include <cstdlib>

#include "core/immortal.hpp"
#include "core/table.hpp"

namespace ilk {
namespace detail {
namespace {

std::uint32_t next_id = builtin_count;

std::string name_from_key(const std::type_info& key) {
  const std::string wrapped = demangle(key.name());  // IlkKey<...>
  const std::size_t first = wrapped.find('<') + 1;
  return wrapped.substr(first, wrapped.find_last_not_of(' ', wrapped.size() - 2) + 1 - first);
}

std::string make_name(const Type& type) {
  const TypeState& state = TypeState::of(type);
  if (!state.shape || type.kind() == Kind::enumeration) return name_from_key(*state.key);
  std::string elem(type.elem()->name());
  if (state.is_elem_const) elem = type.elem()->kind() == Kind::pointer ? elem + " const" : "const " + elem;
  if (state.shape->name) return std::string(state.shape->name) + "<" + elem + ">";
  if (type.kind() == Kind::pointer) return elem + "*";
  const std::size_t inner =
      type.elem()->kind() == Kind::array ? elem.rfind('[', elem.find('[', elem.rfind('>') + 1)) : elem.size();
  return elem.insert(inner, "[" + std::to_string(type.len()) + "]");
}

}  // namespace

std::string demangle(const char* mangled) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : mangled;
}

const Type& TypeState::make(const std::type_info* key, const IlkShape* shape, const Type* elem) {
  TypeState& state = make_immortal<TypeState>();
  state.key = key;
  state.shape = shape;
  state.is_elem_const = shape && shape->elements[0].is_const;
  const Kind kind = shape ? static_cast<Kind>(shape->kind) : Kind::opaque;
  std::size_t scalar_size = 0;
  if (kind == Kind::enumeration) scalar_size = elem->size();
  if (kind == Kind::pointer && !shape->operations) scalar_size = sizeof(void*);
  return *::new (immortal_memory().allocate(sizeof(Type), alignof(Type)))
      Type(&builtin_types[builtin_metaclass], &empty_table, next_id++, kind, static_cast<std::uint8_t>(scalar_size),
           &no_lifecycle, elem, &state);
}

void TypeState::offer(const Type& type, const IlkLifecycle* lifecycle) noexcept {
  if (lifecycle && &type.lifecycle() == &no_lifecycle) type.lifecycle_.store(lifecycle, std::memory_order_release);
}

void TypeState::add_description(const Type& type, const Description& description) noexcept {
  const Description** end = &of(type).first_description;
  while (*end) end = &(*end)->next_;
  *end = &description;
  if (std::exchange(of(type).contents, nullptr)) forget_tables_with(type);
}

void TypeState::complete(const Type& type, std::string_view name, ClassFacts facts) noexcept {
  TypeState& state = of(type);
  state.name.store(name.data(), std::memory_order_release);
  state.rtti.store(facts.rtti, std::memory_order_release);
  state.is_abstract.store(facts.is_abstract, std::memory_order_release);
  state.is_aggregate.store(facts.is_aggregate, std::memory_order_release);
  if (type.kind() == Kind::opaque) type.kind_.store(Kind::structure, std::memory_order_release);
}

void TypeState::set_table(const Type& type, const MemberTable& table) noexcept {
  type.table_.store(&table, std::memory_order_release);
}

}  // namespace detail

using detail::table_of;
using detail::TypeState;

std::string_view to_string(Kind kind) noexcept {
  static constexpr std::array names{"void",    "bool",   "int8",   "int16",   "int32",   "int64",  "uint8",
                                    "uint16",  "uint32", "uint64", "float32", "float64", "string", "enum",
                                    "pointer", "array",  "slice",  "struct",  "opaque"};
  static_assert(names.size() == static_cast<std::size_t>(Kind::opaque) + 1);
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
bool Type::is_elem_const() const noexcept { return state_->is_elem_const; }
std::size_t Type::len() const noexcept { return state_->shape ? state_->shape->length : 0; }

bool Type::has_hidden_state() const { return table_of(*this).has_hidden_state; }
std::span<const Base> Type::bases() const { return table_of(*this).contents->bases; }
std::span<const Member* const> Type::members() const { return table_of(*this).visible; }
std::span<const Member* const> Type::fields() const { return table_of(*this).fields; }
std::span<const Overload* const> Type::constructors() const { return table_of(*this).contents->constructors.overloads; }
std::span<const Enumerator> Type::enumerators() const { return table_of(*this).contents->enumerators; }
const Metadata& Type::metadata() const { return *table_of(*this).contents->metadata; }

}  // namespace ilk
