#include <memory>

#include "objects/internal.hpp"

namespace ilk {
namespace detail {

/// Keeps the text of a String that is mutable, or that lies in a caller's bytes.
struct StringBuffer {
  std::string text;
  Deallocator deallocator = {};
  const char* lent = nullptr;  // Just as the caller gave it, even if that was null.
};

namespace {

/// A String's payload, with the operations of a value. A copy is always mutable.
class OwnedString : public StringState {
 public:
  OwnedString() noexcept : StringState{"", 0, 0, nullptr} {}
  explicit OwnedString(std::string_view text) : OwnedString() { replace(0, 0, text); }
  OwnedString(const OwnedString& other) : OwnedString(other.text()) {}
  OwnedString& operator=(const OwnedString& other) {
    if (this != &other) replace(0, size, other.text());
    return *this;
  }
  ~OwnedString() {
    const std::unique_ptr<StringBuffer> ended(buffer);
    if (ended && ended->deallocator.deallocate)
      ended->deallocator.deallocate(ended->deallocator.context, ended->lent, size);
  }

  void replace(std::size_t position, std::size_t length, std::string_view with) {
    if (!buffer) buffer = new StringBuffer;
    buffer->text.replace(position, length, with);
    data = buffer->text.data();
    size = buffer->text.size();
    known_hash.store(0, MemoryOrder::relaxed);
  }
};

constexpr std::uint64_t high_bits = 0x8080808080808080;

Raw check_utf8(std::string_view text) noexcept {
  const std::size_t invalid = find_invalid_utf8(text);
  if (invalid == std::string_view::npos) return done();
  return guarded([&] { return fail(ErrorKind::syntax, {"invalid UTF-8 at byte ", invalid}); });
}

Raw make_mutable_string(std::string_view text) {
  if (const Raw checked = check_utf8(text); checked.failed()) return checked;
  Blank blank(string_type);
  ::new (blank.storage()) OwnedString(text);
  return blank.finish();
}

/// A frozen String of `size` bytes, which the caller is to write at `text`.
[[gnu::always_inline]] inline Raw start_inline_string(Object& object, std::size_t size, char*& text) noexcept {
  text = static_cast<char*>(Heap::payload(object)) + sizeof(StringState);
  const StringState* state = ::new (Heap::payload(object)) StringState{text, size, 0, nullptr};
  text[size] = '\0';
  return Raw::of(string_type, Raw::counted | Raw::read_only, word(state));
}

constexpr std::uint64_t inline_string_flags = Heap::read_only | Heap::plain;

/// `text` is valid.
[[gnu::noinline]] Raw make_inline_string(std::string_view text) noexcept {
  return guarded([&] {
    char* copy = nullptr;
    const Raw made = start_inline_string(
        Heap::allocate(string_type, sizeof(StringState) + text.size() + 1, alignof(StringState), inline_string_flags),
        text.size(), copy);
    text.copy(copy, text.size());
    return made;
  });
}

[[gnu::noinline]] Raw check_and_make_string(std::string_view text) noexcept {
  const Raw checked = check_utf8(text);
  return checked.failed() ? checked : make_inline_string(text);
}

/// ASCII of one Word or more, but less than two, is checked and copied as its two ends, which may overlap.
template <class Word>
[[gnu::always_inline]] inline Raw make_short_string(std::string_view text) noexcept {
  const std::size_t last = text.size() - sizeof(Word);
  const auto head = static_cast<Word>(load_scalar(text.data(), sizeof(Word)));
  const auto tail = static_cast<Word>(load_scalar(text.data() + last, sizeof(Word)));
  constexpr std::size_t payload_size = sizeof(StringState) + 2 * sizeof(Word);
  if ((head | tail) & high_bits) [[unlikely]]
    return check_and_make_string(text);
  Object* object = Heap::reuse(payload_size, string_type, inline_string_flags);
  if (!object) [[unlikely]]
    return make_inline_string(text);
  char* copy = nullptr;
  const Raw made = start_inline_string(*object, text.size(), copy);
  std::memcpy(copy, &head, sizeof head);
  std::memcpy(copy + last, &tail, sizeof tail);
  return made;
}

Raw text_to_string(const Route&, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const std::string_view text = text_at(place);
  if (!text.data() && place.type().is_scalar())
    return fail(ErrorKind::null_value, {"expected text, got a null pointer"});
  return temporaries.keep(make_mutable_string(text));
}

constexpr TypeSlots string_slots{.route_to = [](Raw from, const Type& to) {
  Route route = route_to_text(from, to);
  if (route) route.step = text_to_string;
  return route;
}};

constexpr IlkStringOperations string_operations{
    sizeof(IlkStringOperations),
    [](const IlkStringOperations*, const void* string, std::size_t* length) {
      *length = static_cast<const StringState*>(string)->size;
      return static_cast<const StringState*>(string)->data;
    },
    [](const IlkStringOperations*, void* storage, const char* text, std::size_t length) {
      if (const Raw checked = check_utf8({text, length}); checked.failed()) relay(Error::adopt(checked));
      ::new (storage) OwnedString({text, length});
    }};

constinit TypeState string_type_state{
    "ilk::String", {.kind = Kind::string, .operations = &string_operations}, &string_slots};

}  // namespace

// Constants need their Type before any code runs, so it cannot be handed an id. It takes the last.
constinit const Type string_type =
    TypeState::builtin(UINT32_MAX, Kind::string, 0, lifecycle_of<OwnedString>(), nullptr, &string_type_state);

Raw make_frozen_string(std::string_view text) noexcept {
  if (text.size() - 8 < 8) return make_short_string<std::uint64_t>(text);
  if (text.size() - 4 < 4) return make_short_string<std::uint32_t>(text);
  return check_and_make_string(text);
}

}  // namespace detail

using detail::Raw;

String::String() noexcept : String(ILK_STRING("")) {}

Result<String> String::make_mutable(std::string_view text) noexcept {
  return result(detail::guarded([&] { return detail::make_mutable_string(text); }));
}

Result<String> String::make_no_copy(std::string_view text, Deallocator deallocator) noexcept {
  return result(detail::guarded([&] {
    if (const Raw checked = detail::check_utf8(text); checked.failed()) return checked;
    const char* lent = text.data();
    auto buffer = std::make_unique<detail::StringBuffer>(std::string(), deallocator, lent);
    const Object& object = detail::Heap::allocate(class_type(), sizeof(detail::OwnedString),
                                                  alignof(detail::OwnedString), detail::Heap::read_only);
    auto* state = ::new (detail::Heap::payload(object)) detail::OwnedString;
    if (text.data()) state->data = text.data();
    state->size = text.size();
    state->buffer = buffer.release();
    return view_of(object).raw();
  }));
}

const char* String::c_str() const noexcept {
  const detail::StringState& string = state();
  if (string.size == 0) return "";
  return !string.buffer || string.data == string.buffer->text.data() ? string.data : nullptr;
}

Result<void> String::replace(std::size_t position, std::size_t length, std::string_view text) const noexcept {
  return Result<void>::adopt(detail::change_state<detail::OwnedString>(raw_, [&](detail::OwnedString& string) {
    if (position > string.size || length > string.size - position) {
      return detail::fail(ErrorKind::out_of_range, {length, " bytes from byte ", position,
                                                    " go past the end of a String of length ", string.size});
    }
    for (const std::size_t end : {position, position + length}) {
      if (end < string.size && (static_cast<unsigned char>(string.data[end]) & 0xc0) == 0x80)
        return detail::fail(ErrorKind::out_of_range, {"byte ", end, " is in the middle of a character"});
    }
    const Raw checked = detail::check_utf8(text);
    if (!checked.failed()) string.replace(position, length, text);
    return checked;
  }));
}

}  // namespace ilk
