// Short ways to compose types that are known to be legal.
#pragma once

#include <string>
#include <vector>

#include <ilk/reflect.hpp>

#include "support/expect.hpp"

namespace composing {

using namespace ilk;
using namespace ilk::testing;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

inline const Type& integer = type_of<int>();
inline const Type& text = type_of<std::string>();

ILK_NO_DANGLING inline const Type& pointer(const Type& elem) { return pointer_to(elem).value(); }
ILK_NO_DANGLING inline const Type& list(const Type& elem) { return slice_of(elem).value(); }
ILK_NO_DANGLING inline const Type& record(const std::vector<FieldSpec>& fields) { return struct_of(fields).value(); }
ILK_NO_DANGLING inline const Type& func(const std::vector<const Type*>& in, const std::vector<const Type*>& out) {
  return func_of(in, out).value();
}
ILK_NO_DANGLING inline const Type& called(std::string_view name, const Type& underlying,
                                          const std::vector<MethodDefinition>& methods = {}) {
  return named_type(name, underlying, methods).value();
}
inline FieldSpec embed(const Type& type) {
  return {short_name(type.kind() == Kind::pointer ? *type.elem() : type), type, {}, true};
}

/// A body that gives `number`, whatever it is given.
inline Value giving(int number) {
  return make_function([number](const Arguments&) { return Result<Value>(Value::of(number)); });
}

}  // namespace composing
