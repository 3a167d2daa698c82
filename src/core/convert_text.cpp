// Routes to std::string, std::string_view and const char*.
#include "core/convert.hpp"

namespace ilk::detail {
namespace {

template <class T, class... Args>
Raw make(Args... arguments) {
  Blank blank(type_of<T>());
  ::new (blank.storage()) T(arguments...);
  return blank.finish();
}

template <class T>
Raw to_text(const Route&, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const std::string_view text = text_at(place);
  if (!text.data() && place.type().is_scalar())
    return fail(ErrorKind::null_value, {"expected text, got a null pointer"});
  return temporaries.keep(make<T>(text));
}

Raw to_c_string(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type.is_scalar()) return Raw::of(*route.target.type, Raw::immediate, load_scalar(place));
  std::string_view text = text_at(place);
  if (text.find('\0') != std::string_view::npos) {
    return fail(ErrorKind::out_of_range, {"expected a C string, which would end at the null byte in ", quoted(text)});
  }
  const bool is_terminated = type == type_of<std::string>() || text.size() < type.len();
  if (!is_terminated) text = text_at(temporaries.keep(make_string(text)));
  return Raw::of(*route.target.type, Raw::immediate, word(text.data()));
}

}  // namespace

bool is_text(const Type& type) noexcept {
  const bool is_raw = type.kind() == Kind::array || (type.kind() == Kind::pointer && type.is_scalar());
  return type.kind() == Kind::string || (is_raw && *type.elem() == type_of<char>());
}

std::string_view text_at(Raw place) noexcept {
  const Type& type = place.type();
  if (type == type_of<std::string>()) return *static_cast<const std::string*>(pointer(place.payload));
  if (type == type_of<std::string_view>()) return *static_cast<const std::string_view*>(pointer(place.payload));
  if (type.kind() == Kind::array) {
    const auto* characters = static_cast<const char*>(pointer(place.payload));
    return {characters, strnlen(characters, type.len())};
  }
  const auto* characters = static_cast<const char*>(pointer(load_scalar(place)));
  return characters ? std::string_view(characters) : std::string_view();
}

Raw make_string(std::string_view text) { return make<std::string>(text); }

Route route_to_text(Raw from, const Type& to) {
  const Type& type = from.type();
  if (to == type_of<const char*>()) {
    if (type == type_of<std::nullptr_t>()) return {.step = to_c_string, .rank = {Rank::conversion}};
    if (!is_text(type)) return {};
    return {.step = to_c_string, .rank = type.kind() == Kind::string ? Rank{Rank::extension, 2} : Rank{Rank::exact, 1}};
  }
  if (!is_text(type)) return {};
  if (to == type_of<std::string>()) return {.step = to_text<std::string>, .rank = {Rank::extension, 1}};
  return {.step = to_text<std::string_view>, .rank = {Rank::extension, 0}};
}

}  // namespace ilk::detail
