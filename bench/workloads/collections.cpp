// ilk's own collections and weak references, beside the standard library's.
#include <any>
#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <ilk/capi/casts.hpp>

#include "harness.hpp"

namespace bench {
namespace {

constexpr Shape every_entry{.items = 10'000};
constexpr auto is_full = [](const auto& made, std::size_t) { return made.size() == every_entry.items; };

BENCH(array_fill, vector_of_any) {
  auto fill = [](std::size_t) {
    std::vector<std::any> array;
    for (std::size_t i = 0; i < every_entry.items; ++i) array.emplace_back(i);
    return array;
  };
  measure(state, fill, is_full, every_entry);
}

BENCH(array_fill, ilk) {
  auto fill = [](std::size_t) {
    ilk::Array array;
    for (std::size_t i = 0; i < every_entry.items; ++i) array.append(i).value();
    return array;
  };
  measure(state, fill, is_full, every_entry);
}

std::vector<std::string> entry_keys() {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < every_entry.items; ++i) keys.push_back("key " + std::to_string(i * 7919));
  return keys;
}

BENCH(dict_fill, unordered_map) {
  const std::vector<std::string> keys = entry_keys();
  auto fill = [&](std::size_t) {
    std::unordered_map<std::string, std::any> dict;
    for (const std::string& key : keys) dict[key] = key.size();
    return dict;
  };
  measure(state, fill, is_full, every_entry);
}

BENCH(dict_fill, ilk) {
  const std::vector<std::string> keys = entry_keys();
  auto fill = [&](std::size_t) {
    ilk::Dict dict;
    for (const std::string& key : keys) dict.put(key, key.size()).value();
    return dict;
  };
  measure(state, fill, is_full, every_entry);
}

/// Times `find(dict, key)` for each key in turn, which is the same text as the Dict's own in another String.
template <class Find>
void find_each_key(benchmark::State& state, Find find) {
  constexpr std::size_t count = 1024;
  const std::vector<std::string> texts = entry_keys();
  const ilk::Dict dict;
  std::vector<ilk::String> keys;
  for (std::size_t i = 0; i < count; ++i) {
    dict.put(texts[i], i).value();
    keys.push_back(ilk::String::make(texts[i]).value());
  }
  auto get = [&](std::size_t i) { return find(dict, keys[i % count]).template as<std::size_t>().value(); };
  measure(state, get, [](std::size_t found, std::size_t i) { return found == i; }, {.inputs = count});
}

BENCH(dict_get_from_c, from_cpp) {
  find_each_key(state, [](const ilk::Dict& dict, const ilk::String& key) { return dict.find(key).value(); });
}

BENCH(dict_get_from_c, ilk) {
  find_each_key(state, [](const ilk::Dict& dict, const ilk::String& key) {
    IlkValue found;
    const bool is_there = ilk_dict_get(ilk::to_c(dict.raw().object()), ilk::to_c(key.view()), &found, nullptr);
    return is_there ? ilk::from_c(found) : ilk::View();
  });
}

BENCH(weak_lock, weak_ptr) {
  const auto object = std::make_shared<std::string>();
  const std::weak_ptr weak = object;
  measure(state, [&](std::size_t) { return weak.lock(); }, equals(object));
}

BENCH(weak_lock, ilk) {
  const ilk::Value object = ilk::Value::of(std::string());
  const ilk::WeakRef weak = ilk::WeakRef::to(object).value();
  auto is_object = [&](const ilk::Value& locked, std::size_t) { return locked.address() == object.address(); };
  measure(state, [&](std::size_t) { return weak.lock(); }, is_object);
}

}  // namespace
}  // namespace bench
