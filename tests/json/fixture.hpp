// What the tests of JSON have in common.
#pragma once

#include <ilk/json.hpp>

#include "model.hpp"
#include "support/expect.hpp"

namespace saved {

namespace json = ilk::json;
using ilk::ErrorKind;
using ilk::type_of;
using ilk::Value;
using ilk::View;
using ilk::testing::fails;

class Json : public testing::Test {
  ilk::Module module_ = ilk::load(ILK_TEST_MODULES "/json_model.so").value();
};

/// The compact text of what `text` is read as.
inline std::string reprint(const ilk::Type& type, json::Text text, const json::ReadOptions& options = {}) {
  return json::write(json::read(type, text, options).value()).value();
}

template <class T>
std::string reprint(json::Text text, const json::ReadOptions& options = {}) {
  return reprint(type_of<T>(), text, options);
}

template <class T>
ilk::Result<Value> reading(json::Text text) {
  return json::read(type_of<T>(), text);
}

}  // namespace saved
