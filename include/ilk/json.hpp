// JSON for any value that has a data form. Link ilk::json. Any thread may call these.
//
// An error's `path()` is a JSON Pointer, such as "/lines/2/qty". One from reading also gives the line and the column.
#pragma once

#include <filesystem>
#include <iosfwd>

#include <ilk/ilk.hpp>

namespace ilk::json {

/// Arrays and objects may nest this deep, and text may be this long. More is an `out_of_range` error.
inline constexpr std::size_t max_depth = 500;
inline constexpr std::size_t max_size = 0xffff'ffff;

struct WriteOptions {
  /// Spaces for each level, up to 16. With 0 the text is one line with no spaces.
  unsigned indent = 0;
  /// Refuses an `any` that holds something other than null, a bool, a number, text, an Array or a Dict with text for
  /// keys, since reading would give one of those in its place.
  bool keeps_types = false;
};

struct ReadOptions {
  bool skips_unknown_keys = false;
  /// Run-time classes that a type tag may name in place of a compiled base or an interface. Nothing else knows them by
  /// name.
  std::span<const Class> classes = {};
};

/// Text to read, which it borrows. A std::string with 64 bytes of spare capacity is parsed without being copied.
class Text {
 public:
  Text(std::string_view text) noexcept : text_(text), capacity_(text.size()) {}
  Text(const char* text) noexcept : Text(std::string_view(text)) {}
  Text(const std::string& text) noexcept : text_(text), capacity_(text.capacity()) {}

  [[nodiscard]] std::string_view view() const noexcept { return text_; }
  /// How many bytes after the text may be read.
  [[nodiscard]] std::size_t padding() const noexcept { return capacity_ - text_.size(); }

 private:
  std::string_view text_;
  std::size_t capacity_;
};

/// Fails, naming the member, if some part of the type has no data form.
ILK_API Result<void> check(const Type& type) noexcept;

/// A JSON Schema, of draft 2020-12, for what `read` accepts.
ILK_API Result<std::string> schema(const Type& type) noexcept;

/// Replaces the contents of `text`, and so reuses its memory. It must not be a part of `value`. After a failure it is
/// empty.
ILK_API Result<void> write_to(std::string& text, const Handle& value, const WriteOptions& options = {}) noexcept;

ILK_API Result<std::string> write(const Handle& value, const WriteOptions& options = {}) noexcept;

template <class T>
  requires(!std::is_base_of_v<Handle, T>)
Result<std::string> write(const T& value, const WriteOptions& options = {}) {
  return write(View(value), options);
}

/// Writes the text and a newline. Whatever happens, even to the process, the file is either all old or all new.
ILK_API Result<void> write_file(const Handle& value, const std::filesystem::path& path,
                                const WriteOptions& options = {}) noexcept;

/// A new value of `type`, or of the subclass that the text's type tag names.
ILK_API Result<Value> read(const Type& type, Text text, const ReadOptions& options = {}) noexcept;

/// Gives `target` the stored state that `read` would give a new value. What is marked `skip` keeps its value, unless it
/// lies in a container or behind a pointer. After a failure the target is as it was, provided that its setters take
/// back their old values and no assignment of its own stops half way.
ILK_API Result<void> read_into(const Handle& target, Text text, const ReadOptions& options = {}) noexcept;

/// As `read` and `read_into`. An error begins with the file's name.
ILK_API Result<Value> read_file(const Type& type, const std::filesystem::path& path,
                                const ReadOptions& options = {}) noexcept;
ILK_API Result<void> read_file_into(const Handle& target, const std::filesystem::path& path,
                                    const ReadOptions& options = {}) noexcept;

namespace detail {

template <class T>
const Type& type_to_read() {
  if constexpr (requires {
                  requires std::is_base_of_v<Value, T>;
                  T::class_type();
                }) {
    return T::class_type();
  } else {
    return type_of<T>();
  }
}

template <class T>
Result<T> take(Result<Value> made) {
  if (!made) return made.error();
  if constexpr (std::is_same_v<T, Value>) {
    return *static_cast<const Value*>(made->address());
  } else if constexpr (std::is_base_of_v<Value, T>) {
    return T::from(*made);
  } else {
    if (made->type() == type_of<T>()) return std::move(*static_cast<T*>(made->address()));
    return Error(ErrorKind::wrong_type, "the text holds a " + std::string(made->type().name()) + ", which a " +
                                            std::string(type_of<T>().name()) + " cannot; read a pointer");
  }
}

}  // namespace detail

/// T may also be Dict or Array, or Value for a document of any shape.
template <class T>
Result<T> read(Text text, const ReadOptions& options = {}) {
  return detail::take<T>(read(detail::type_to_read<T>(), text, options));
}

template <class T>
Result<T> read_file(const std::filesystem::path& path, const ReadOptions& options = {}) {
  return detail::take<T>(read_file(detail::type_to_read<T>(), path, options));
}

/// Reads JSON Lines: one value on each line. It holds only one line at a time, and passes over blank ones.
///
///     ilk::json::LineReader events(ilk::type_of<Event>(), std::cin);
///     while (std::optional<ilk::Value> event = events.next().value()) ...
class LineReader {
 public:
  LineReader(const Type& type, std::istream& input, const ReadOptions& options = {}) noexcept
      : type_(type), input_(&input), options_(options) {}

  /// Nothing at the end. After a bad line, it goes on with the next.
  ILK_API Result<std::optional<Value>> next() noexcept;

 private:
  Ref<const Type> type_;
  std::istream* input_;
  ReadOptions options_;
  std::string line_;
  std::size_t line_number_ = 0;
};

}  // namespace ilk::json
