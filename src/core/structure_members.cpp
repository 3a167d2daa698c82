// The members that a type has from its structure: a tuple's fields, and a compiled function's call operator.
#include "core/contents.hpp"

namespace ilk::detail {
namespace {

struct TupleFields final : Description {
  void declare(Contents& contents) const override {
    const Type& tuple = *contents.type;
    const auto& operations = operations_of<IlkTupleOperations>(tuple);
    const bool is_pair = structure_of(tuple).template_name == std::string_view("std::pair");
    std::size_t index = 0;
    for (const PassedType& part : structure_of(tuple).parts) {
      const std::string name = !is_pair ? std::to_string(index) : index == 0 ? "first" : "second";
      Declaration& field = contents.add(MemberKind::field, name, *part.type);
      field.is_const = structure_of(tuple).is_part_const(index);
      field.value = operations.offset(&operations, index++);
    }
  }
};

struct CallOperator final : Description {
  void declare(Contents& contents) const override {
    const Type& function = *contents.type;
    Overload& call = contents.overloads.emplace_back();
    call.name = "operator()";
    call.owner = &function;
    call.result = function.results().empty() ? PassedType{&type_of<void>(), Passing::value} : function.results()[0];
    for (const PassedType& parameter : function.parameters())
      call.parameters.push_back({parameter, {}, false, {}, &no_metadata()});
    call.metadata = &no_metadata();
    call.is_const = true;
    call.receiver = Passing::const_reference;
    call.thunk = operations_of<IlkFunctionOperations>(function).call;
    contents.add(MemberKind::function, call.name, type_of<void>()).function.overloads.push_back(&call);
  }
};

constinit const TupleFields tuple_fields;
constinit const CallOperator function_members;

}  // namespace

const Description* description_by_structure(const Type& type) noexcept {
  const Structure& structure = structure_of(type);
  if (!structure.operations) return nullptr;
  if (structure.kind == Kind::structure) return &tuple_fields;
  return structure.kind == Kind::func ? &function_members : nullptr;
}

}  // namespace ilk::detail
