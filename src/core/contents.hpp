// What a type itself declares, once its descriptions are merged. All of it is immutable from then on, and immortal.
#pragma once

#include <list>
#include <unordered_map>

#include "core/append_only_map.hpp"
#include "core/type_state.hpp"

namespace ilk::detail {

struct CallPlan;

const Metadata& no_metadata();

/// The overloads of one name, and the choices among them that calls have made so far.
struct Function {
  std::vector<const Overload*> overloads;
  mutable std::atomic<const CallPlan*> latest_quick_plan = nullptr;
  mutable AppendOnlyMap<CallPlan> plans;
};

struct Declaration {
  MemberKind kind;
  Symbol name;
  const Type* owner;
  const Type* type;  // Void for a function.
  const Metadata* metadata = &no_metadata();
  bool is_static = false;
  bool is_const = false;
  bool is_promoted = false;     // It stands for a member of an embedded field, so it is no state of its own.
  bool is_overlapping = false;  // It shares its bytes with another field, as in a union.
  std::uint8_t first_bit = 0;
  std::uint8_t bit_width = 0;
  IlkWord value = 0;       // A field's offset, a variable's address, or a constant.
  Function function = {};  // Or a property's getter.
  Function setter = {};
  const MemberSlots* slots = nullptr;  // Null for those of its kind.
  const void* context = nullptr;       // For slots of its own.
};

/// Where a class's fields come from, least certain first.
enum class Survey : std::uint8_t {
  none,       // It is empty or not described, or ilk has laid it out itself.
  listed,     // A list by hand, which may leave some out.
  reflected,  // The compiler.
};

struct Contents {
  const Type* type;
  const Metadata* metadata = &no_metadata();
  Survey survey = Survey::none;
  std::uint8_t least_initialisers = 0;  // Of its own fields, listed or not.
  bool has_hidden_state = false;
  bool may_have_own_destructor = false;  // One that does more than end its fields and bases.
  std::vector<Base> bases = {};
  std::list<Declaration> declarations = {};
  Function constructors = {};
  std::vector<Enumerator> enumerators = {};

  std::unordered_map<std::string_view, Declaration*> by_name = {};
  std::list<Overload> overloads = {};
  std::list<Metadata> notes = {};

  /// Declares a member whose name is new.
  Declaration& add(MemberKind kind, std::string_view name, const Type& member_type) {
    Declaration& added = declarations.emplace_back(kind, Symbol(name), type, &member_type);
    by_name.emplace(added.name.text(), &added);
    return added;
  }
};

/// Needs the lock.
const Contents& contents_of(const Type& type);

/// Whether a class is seen to have a field or a base that its descriptions do not list. Needs the lock.
bool has_unlisted_state(const Contents& contents);

}  // namespace ilk::detail
