// Routes to std::string, std::string_view and const char*.
#include "core/convert.hpp"

namespace ilk::detail {
namespace {

Raw make_text(const Type& type, std::string_view text) {
  Blank blank(type);
  if (type == type_of<std::string_view>()) {
    ::new (blank.storage()) std::string_view(text);
  } else if (type.len() != 0) {
    std::memset(blank.storage(), 0, type.len());
    text.copy(static_cast<char*>(blank.storage()), text.size());
  } else {
    const auto& operations = operations_of<IlkStringOperations>(type);
    operations.construct(&operations, blank.storage(), text.data(), text.size());
  }
  return blank.finish();
}

Raw check_no_null(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return done();
  return fail(ErrorKind::out_of_range, {"expected a C string, which would end at the null byte in ", in_quotes(text)});
}

Raw to_text(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = *route.target.type;
  const std::string_view text = text_at(place);
  if (!text.data() && place.type().is_scalar())
    return fail(ErrorKind::null_value, {"expected text, got a null pointer"});
  if (type.len() != 0) {
    if (text.size() >= type.len())
      return fail(ErrorKind::out_of_range, {"expected at most ", type.len() - 1, " bytes of text, got ", text.size()});
    if (const Raw checked = check_no_null(text); checked.failed()) return checked;
  }
  return temporaries.keep(make_text(type, text));
}

Raw to_c_string(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw place = place_of(from);
  if (place.failed()) return place;
  const Type& type = place.type();
  if (type.is_scalar()) return Raw::of(*route.target.type, Raw::immediate, load_scalar(place));
  std::string_view text = text_at(place);
  if (const Raw checked = check_no_null(text); checked.failed()) return checked;
  if (type != type_of<std::string>() && text.size() >= type.len()) {
    const Raw terminated = temporaries.keep(make_string(text));
    if (terminated.failed()) return terminated;
    text = text_at(terminated);
  }
  return Raw::of(*route.target.type, Raw::immediate, word(text.data()));
}

}  // namespace

bool is_text(const Type& type) noexcept {
  return type.kind() == Kind::string ||
         (type.kind() == Kind::pointer && type.is_scalar() && *type.elem() == type_of<char>());
}

std::string_view text_at(Raw place) noexcept {
  const Type& type = place.type();
  if (type == type_of<std::string>()) return *static_cast<const std::string*>(pointer(place.payload));
  if (type == type_of<std::string_view>()) return *static_cast<const std::string_view*>(pointer(place.payload));
  if (const auto* operations =
          type.is_scalar() ? nullptr : static_cast<const IlkStringOperations*>(structure_of(type).operations)) {
    std::size_t length = 0;
    const char* characters = operations->text(operations, pointer(place.payload), &length);
    return {characters, length};
  }
  if (type.len() != 0) {
    const auto* characters = static_cast<const char*>(pointer(place.payload));
    return {characters, strnlen(characters, type.len())};
  }
  const auto* characters = static_cast<const char*>(pointer(load_scalar(place)));
  return characters ? std::string_view(characters) : std::string_view();
}

Raw make_string(std::string_view text) { return make_text(type_of<std::string>(), text); }

Route route_to_text(Raw from, const Type& to) {
  const Type& type = from.type();
  if (to == type_of<const char*>()) {
    if (type == type_of<std::nullptr_t>()) return {.step = to_c_string, .rank = {Rank::conversion}};
    if (!is_text(type)) return {};
    return {.step = to_c_string,
            .rank = type.kind() == Kind::string && type.len() == 0 ? Rank{Rank::extension, 2} : Rank{Rank::exact, 1}};
  }
  if (!is_text(type)) return {};
  const std::uint8_t order = to == type_of<std::string_view>() ? 0 : to == type_of<std::string>() ? 1 : 3;
  return {.step = to_text, .rank = {Rank::extension, order}};
}

}  // namespace ilk::detail
