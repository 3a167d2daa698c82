// C++ functions as Python calls them.
#pragma once

#include "conversion.hpp"

#include <functional>

namespace ilk::python {

/// How one argument reaches its parameter.
struct Passage {
  enum class Way : std::uint8_t {
    natural,   ///< ilk converts it from what it is by itself.
    directed,  ///< It is made into the parameter's type first.
    given,     ///< Its object is moved from.
    pointed,   ///< C++ is given memory that it has or stands for.
    lasting,   ///< As `directed`, into something that can be kept.
  };

  std::uint64_t key;  // Of the arguments that the plan is for.
  const Parameter* parameter;
  Way way = Way::natural;
  bool is_viewed = false;    // The result may point into it.
  bool moves_early = false;  // Converting it moves instances, before the call is made.
  bool is_kept = false;      // By the receiver, or by the object that is constructed.
};

/// The overload that arguments of certain sorts and names mean, and how each of them is passed.
struct Plan {
  Choice choice;
  std::uint64_t receiver_key;  // 0 for none.
  Owned names;                 // As Python gave them.
  std::vector<std::string_view> declared_names;
  std::vector<Passage> passages;
  std::optional<bool> result_borrows;
  std::optional<bool> releases_gil;
  bool is_overridden;  // By the receiver's Python class, to which a virtual call would lead back.
};

/// A view that has the type and the flags of what `Conversion::make` gives, and no value.
inline View stand_in(const Type& type) {
  return type.is_scalar() ? View(Raw::of(type, Raw::immediate, 0)) : View(type, &type).movable();
}

struct DirectCall;

struct FunctionState {
  std::string name;
  std::string qualified_name;
  std::vector<const Overload*> overloads;
  bool is_binary = false;  // It gives NotImplemented for an operand that it does not take.
  bool always_releases_gil = false;
  std::vector<std::shared_ptr<const Plan>> plans = {};
  std::function<Owned(std::span<PyObject* const>, PyObject* names)> body = {};  // In place of overloads.
  Owned without_gil = {};
};

struct Function {
  PyObject_HEAD vectorcallfunc vectorcall;
  DirectCall* direct_calls;
  FunctionState* state;
};

inline Function& function_at(PyObject* object) noexcept { return *reinterpret_cast<Function*>(object); }
bool is_function(PyObject* object) noexcept;

/// A method if any overload takes an object, and otherwise a function that binds nothing.
Owned make_function(std::string name, std::string qualified_name, std::span<const Overload* const> overloads);
/// A method that runs `body` with the object and `count` more arguments. If `count` is negative, it takes any.
Owned make_special_method(std::string name, int count,
                          std::function<Owned(std::span<PyObject* const>, PyObject*)> body);

/// The arguments of one call, as vectorcall gives them.
struct CallArguments {
  Instance* receiver;
  std::span<PyObject* const> values;  // The named ones come last.
  PyObject* names;

  [[nodiscard]] std::size_t name_count() const noexcept { return names ? PyTuple_GET_SIZE(names) : 0; }
};

inline std::span<PyObject* const> all_arguments(PyObject* const* arguments, std::size_t count,
                                                PyObject* names) noexcept {
  return {arguments, PyVectorcall_NARGS(count) + static_cast<std::size_t>(names ? PyTuple_GET_SIZE(names) : 0)};
}

/// Finds or makes the plan for a call. Null if the function is a binary operator that does not take its operand.
std::shared_ptr<const Plan> plan_for(Function& function, const CallArguments& arguments);
/// Adds a way round `call` for the arguments of a new plan, if they need no more than loading.
void offer_direct_call(Function& function, const std::shared_ptr<const Plan>& plan, const CallArguments& arguments);
void free_direct_calls(Function& function) noexcept;

/// Lets a caller take over parts of a call. Either may be empty.
struct CallHooks {
  std::function<Result<Value>(const Arguments&)> run = {};
  std::function<Owned(Value, const Sources&)> finish = {};
};

/// Converts the arguments, calls, and converts the result, with every rule of lifetime and of the GIL.
Owned call(Function& function, const CallArguments& arguments, const CallHooks& hooks = {});
/// The vectorcall of a function, which tries its direct calls first.
PyObject* call_function(PyObject* function, PyObject* const* arguments, std::size_t count, PyObject* names);
/// Calls what declares no parameters, with its arguments as values that can be stored.
Owned call_dynamic(const CallArguments& arguments, const std::function<Result<Value>(const Arguments&)>& run);

}  // namespace ilk::python
