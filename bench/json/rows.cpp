// JSON into and out of full typed structs, from the files in the folder that ILK_DATA names.
//
// A read fills a new struct, and its destruction is timed too. A write reuses its buffer. The rows give the time for
// one byte of the text that was read or written.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <ilk/json.hpp>

#include "corpus.hpp"
#include "harness.hpp"
#include "peer.hpp"

namespace bench {
namespace {

/// The peer cannot rename a member, so it gets the key as the member is spelt.
std::string with_key(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) text.replace(at, from.size(), to);
  text.reserve(text.size() + 128);
  return text;
}

std::string file(const std::string& name) {
  ilk::load(ILK_BENCH_CORPUS).value();
  const char* folder = std::getenv("ILK_DATA");
  std::ostringstream contents;
  contents << std::ifstream(std::string(folder ? folder : ".") + "/json-bench/" + name + ".json").rdbuf();
  return contents.str();
}

/// twitter.json with its hundred statuses cut or repeated to `count`.
std::string twitter_of(std::size_t count) {
  corpus::Twitter twitter = ilk::json::read<corpus::Twitter>(file("twitter")).value();
  const auto statuses = std::exchange(twitter.statuses, {});
  for (std::size_t i = 0; i < count; ++i) twitter.statuses.push_back(statuses[i % statuses.size()]);
  return ilk::json::write(ilk::View(twitter), {.indent = 2}).value();
}

/// Puts the keys of every object in a document into the opposite order.
void reverse_keys(const ilk::Value& value) {
  if (const auto array = ilk::Array::from(value)) {
    for (const ilk::View element : *array) reverse_keys(ilk::Value(element));
  } else if (const auto dict = ilk::Dict::from(value)) {
    std::vector<std::pair<ilk::Value, ilk::Value>> entries;
    for (const auto& [key, item] : *dict) entries.emplace(entries.begin(), ilk::Value(key), ilk::Value(item));
    dict->clear().value();
    for (const auto& [key, item] : entries) reverse_keys(item), dict->put(key, item).value();
  }
}

std::string reversed(const std::string& text) {
  const ilk::Value document = ilk::json::read<ilk::Value>(text).value();
  reverse_keys(document);
  return ilk::json::write(document, {.indent = 2}).value();
}

template <class T>
struct Document {
  explicit Document(const std::string& contents) {
    peer_text = with_key(contents, R"("protected":)", R"("Protected":)");
    text = with_key(peer_text, R"("Protected":)", R"("protected":)");
    peer::read(peer_text, expected);
  }

  /// Each side is checked by the other.
  [[nodiscard]] bool is_right(const ilk::Handle& value) const {
    return ilk::deep_equal(value, ilk::View(expected)).value();
  }

  std::string text;
  std::string peer_text;
  T expected{};
};

template <class T>
void read_with_ilk(benchmark::State& state, const Document<T>& document) {
  const ilk::Type& type = ilk::type_of<T>();
  measure(
      state, [&](std::size_t) { return ilk::json::read(type, document.text).value(); },
      [&](const ilk::Value& value, std::size_t) { return document.is_right(value); }, {.items = document.text.size()});
}

template <class T>
void read_with_peer(benchmark::State& state, Document<T>& document) {
  const ilk::Value ours = ilk::json::read(ilk::type_of<T>(), document.text).value();
  const auto read = [&](std::size_t) {
    T value{};
    peer::read(document.peer_text, value);
    return value;
  };
  measure(state, read, [&](const T& value, std::size_t) { return ilk::deep_equal(ours, ilk::View(value)).value(); },
          {.items = document.text.size()});
}

template <class T>
void write_with_ilk(benchmark::State& state, const Document<T>& document) {
  std::string text;
  const auto write = [&](std::size_t) {
    ilk::json::write_to(text, ilk::View(document.expected)).value();
    return text.size();
  };
  const auto reads_back = [&](std::size_t, std::size_t) {
    std::string for_peer = with_key(text, R"("protected":)", R"("Protected":)");
    T value{};
    peer::read(for_peer, value);
    return document.is_right(ilk::View(value));
  };
  measure(state, write, reads_back, {.items = write(0)});
}

template <class T>
void write_with_peer(benchmark::State& state, const Document<T>& document) {
  const auto write = [&](std::size_t) { return peer::write(document.expected); };
  const auto reads_back = [&](std::string_view text, std::size_t) {
    const std::string for_ilk = with_key(std::string(text), R"("Protected":)", R"("protected":)");
    return document.is_right(ilk::json::read(ilk::type_of<T>(), for_ilk).value());
  };
  measure(state, write, reads_back, {.items = write(0).size()});
}

#define JSON_ROWS(name, Root, text)                               \
  Document<corpus::Root>& name() {                                \
    static Document<corpus::Root> document(text);                 \
    return document;                                              \
  }                                                               \
  BENCH(read_##name, ilk) { read_with_ilk(state, name()); }       \
  BENCH(read_##name, simdjson) { read_with_peer(state, name()); } \
  BENCH(write_##name, ilk) { write_with_ilk(state, name()); }     \
  BENCH(write_##name, simdjson) { write_with_peer(state, name()); }

JSON_ROWS(twitter, Twitter, file("twitter"))
JSON_ROWS(citm_catalog, Catalog, file("citm_catalog"))
JSON_ROWS(canada, Canada, file("canada"))
JSON_ROWS(small, Twitter, twitter_of(0))
JSON_ROWS(large, Twitter, twitter_of(3200))
JSON_ROWS(reversed, Twitter, reversed(file("twitter")))

/// A tenth of `large`.
Document<corpus::Twitter>& tenth() {
  static Document<corpus::Twitter> document(twitter_of(320));
  return document;
}

/// The clock stops while the last value is destroyed, which is the work of its own destructor and of `free`.
void only_read(benchmark::State& state, const Document<corpus::Twitter>& document) {
  ilk::Value value;
  for (auto _ : state) {
    state.PauseTiming();
    value = {};
    state.ResumeTiming();
    value = ilk::json::read(ilk::type_of<corpus::Twitter>(), document.text).value();
  }
  state.counters["items"] = static_cast<double>(document.text.size());
  if (!document.is_right(value)) state.SkipWithError("wrong result");
}

BENCH(read_growth, ilk) { only_read(state, large()); }
BENCH(read_growth, small) { only_read(state, tenth()); }
BENCH(write_growth, ilk) { write_with_ilk(state, large()); }
BENCH(write_growth, small) { write_with_ilk(state, tenth()); }

}  // namespace
}  // namespace bench
