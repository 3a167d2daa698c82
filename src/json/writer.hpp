// Runs plans to write values. Each function takes the position in the output, and gives the next.
#pragma once

#include "output.hpp"

namespace ilk::json::detail {

class Writer {
 public:
  Writer(Plans& plans, std::string& text, const WriteOptions& options) : plans_(plans), out_(text), options_(options) {}

  /// Throws an Error that has the path.
  void write_document(View value);

 private:
  // In writer.cpp: the forms that are laid out by their type alone.
  char* write(const Plan& plan, const char* source, char* at);
  char* write_inline(Form form, const Plan& plan, const char* source, char* at);
  char* write_run(const Plan& elem, const char* first, std::size_t count, char* at);
  char* write_record(const Plan& plan, const char* source, char* at);
  char* write_fields(const Plan& plan, const char* source, char* at);
  char* write_optional(const Plan& plan, const char* source, char* at);
  char* write_map(const Plan& plan, const char* source, char* at);

  // In writer_dynamic.cpp: the forms that ask the value.
  char* write_rare(const Plan& plan, const char* source, char* at);
  char* write_view(const Plan& plan, View value, char* at);
  char* write_special_field(const Field& field, View object, char* at);
  char* write_attributes(const Plan& plan, View instance, char* at);
  char* write_enum(const Plan& plan, const char* source, char* at);
  char* write_elements(const Plan& plan, View container, char* at);
  char* write_tuple(const Plan& plan, const char* source, char* at);
  char* write_pairs(const Plan& plan, View map, char* at);
  char* write_key(const Plan& plan, const char* source, char* at);
  char* write_pointer(const Plan& plan, View pointer, char* at);
  char* write_variant(const Plan& plan, const char* source, char* at);
  char* write_any(View content, char* at);
  char* write_own_form(const Plan& plan, View object, char* at);
  /// As its real class, with a tag unless that is `declared`, which may be null.
  char* write_object(const Type* declared, View object, char* at);
  char* write_tagged(std::string_view tag, const Plan& plan, View value, char* at);

  ILK_INLINE char* open(char* at, char bracket) {
    if (++depth_ > max_depth) [[unlikely]]
      fail_too_deep();
    *at = bracket;
    return out_.room(at + 1);
  }
  /// Each element is followed by a comma, and the bracket takes the place of the last.
  ILK_INLINE char* close(char* at, char bracket) {
    --depth_;
    at -= at[-1] == ',';
    *at = bracket;
    return out_.room(at + 1);
  }
  ILK_INLINE char* comma(char* at) {
    *at = ',';
    return out_.room(at + 1);
  }
  [[noreturn]] static void fail_too_deep();

  /// Runs `body`. If that fails, what `step` gives is added to the failure's path.
  template <class Step, class Body>
  ILK_INLINE char* within(Step step, Body body) {
    try {
      return body();
    } catch (...) {
      path_.insert(0, path_step(step()));
      throw;
    }
  }

  /// An object that a pointer or an `any` led to, and that is still being written.
  struct Visit {
    const Type* type;
    const void* address;

    bool operator==(const Visit&) const = default;
  };

  Plans& plans_;
  Output out_;
  const WriteOptions& options_;
  std::size_t depth_ = 0;
  std::size_t indirections_ = 0;
  Visit root_{};
  std::vector<Visit> visits_;
  std::string path_;
};

}  // namespace ilk::json::detail
