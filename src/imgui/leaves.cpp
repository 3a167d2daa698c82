#include "leaves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "labels.hpp"

namespace ilk::imgui::detail {
namespace {

/// Beyond this a slider's pixels are too coarse to be of use, and Dear ImGui's arithmetic may overflow.
constexpr double widest_slider = 1e9;

/// Calls `use` with a zero of the C++ type for a kind of number, and Dear ImGui's name for that type.
template <class UseNumber>
bool with_number(Kind kind, UseNumber use) {
  switch (kind) {
    case Kind::int8:
      return use(std::int8_t{}, ImGuiDataType_S8);
    case Kind::int16:
      return use(std::int16_t{}, ImGuiDataType_S16);
    case Kind::int32:
      return use(std::int32_t{}, ImGuiDataType_S32);
    case Kind::int64:
      return use(std::int64_t{}, ImGuiDataType_S64);
    case Kind::uint8:
      return use(std::uint8_t{}, ImGuiDataType_U8);
    case Kind::uint16:
      return use(std::uint16_t{}, ImGuiDataType_U16);
    case Kind::uint32:
      return use(std::uint32_t{}, ImGuiDataType_U32);
    case Kind::uint64:
      return use(std::uint64_t{}, ImGuiDataType_U64);
    case Kind::float32:
      return use(float{}, ImGuiDataType_Float);
    default:
      return use(double{}, ImGuiDataType_Double);
  }
}

/// Null for an integer, which has Dear ImGui's own.
const char* format_for(ImGuiDataType type) {
  return type == ImGuiDataType_Float ? "%.6g" : type == ImGuiDataType_Double ? "%.12g" : nullptr;
}

/// Drops the digits that are finer than a pixel of the drag, which would only be noise.
double tidy(double number, double per_pixel) {
  const double scale = std::pow(10, std::ceil(-std::log10(per_pixel / 2)));
  return std::isfinite(number * scale) && scale > 0 ? std::round(number * scale) / scale : number;
}

template <class Number>
bool edit_number(Number& number, ImGuiDataType type, const Metadata& metadata) {
  using Limits = std::numeric_limits<Number>;
  const auto limit = [](View stated, Number end) { return stated.is_void() ? end : stated.as<Number>().value_or(end); };
  const Number low = limit(metadata.minimum, Limits::lowest()), high = limit(metadata.maximum, Limits::max());
  const auto size = [](Number each) { return std::abs(static_cast<double>(each)); };
  const bool slides = metadata.has_range() && low < high && std::max(size(low), size(high)) <= widest_slider;
  const double per_pixel = slides ? (static_cast<double>(high) - static_cast<double>(low)) / ImGui::CalcItemWidth()
                           : Limits::is_integer
                               ? 0.2
                               : std::clamp(std::isnan(size(number)) ? 0 : size(number) / 200, 0.01, 1e30);
  const ImGuiSliderFlags flags = ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_AlwaysClamp;
  const bool is_changed = slides ? ImGui::SliderScalar("##number", type, &number, &low, &high, format_for(type), flags)
                                 : ImGui::DragScalar("##number", type, &number, static_cast<float>(per_pixel), &low,
                                                     &high, format_for(type), flags);
  if (!Limits::is_integer && is_changed && ImGui::IsMouseDown(ImGuiMouseButton_Left) && number != low && number != high)
    number = std::clamp(static_cast<Number>(tidy(static_cast<double>(number), per_pixel)), low, high);
  return is_changed;
}

std::string unit_of(const Type& type) {
  if (!type.has_shape(ILK_SHAPE_DURATION)) return {};
  const TimeUnit unit = *type.time_unit();
  constexpr struct {
    std::int64_t numerator, denominator;
    const char* name;
  } named[] = {{1, 1'000'000'000, "ns"}, {1, 1'000'000, "us"}, {1, 1'000, "ms"}, {1, 1, "s"},
               {60, 1, "min"},           {3'600, 1, "h"},      {86'400, 1, "d"}};
  for (const auto& [numerator, denominator, name] : named) {
    if (numerator == unit.numerator && denominator == unit.denominator) return name;
  }
  return std::to_string(unit.numerator) + "/" + std::to_string(unit.denominator) + " s";
}

/// The bits of an enum, extended as an enumerator's are.
std::uint64_t bits_of(View value) {
  const Result<std::int64_t> number = value.as<std::int64_t>();
  return number ? static_cast<std::uint64_t>(*number) : value.as<std::uint64_t>().value_or(0);
}
std::uint64_t bits_of(const Enumerator& enumerator) { return static_cast<std::uint64_t>(enumerator.value); }

/// Whether the enumerators are single bits and unions of those, and the type takes a union that has no name.
bool is_flags(const Type& type) {
  std::uint64_t singles = 0;
  for (const Enumerator& each : type.enumerators()) {
    if (std::has_single_bit(bits_of(each))) singles |= bits_of(each);
  }
  // An enumerator that has every bit set, or the sign of a narrow type, says nothing either way.
  for (const Enumerator& each : type.enumerators()) {
    if (each.value >= 0 && (bits_of(each) & ~singles) != 0 && !std::has_single_bit(bits_of(each) + 1)) return false;
  }
  for (std::uint64_t rest = singles & (singles - 1); rest != 0; rest &= rest - 1) {
    const std::uint64_t pair = (singles & -singles) | (rest & -rest);
    const bool is_named = std::ranges::any_of(type.enumerators(), [&](auto& each) { return bits_of(each) == pair; });
    if (!is_named) return type.create(pair).ok();
  }
  return false;
}

std::string enum_preview(View value, bool has_flags) {
  std::uint64_t rest = bits_of(value);
  for (const Enumerator& each : value.type().enumerators()) {
    if (bits_of(each) == rest) return std::string(each.name);
  }
  if (!has_flags || rest == 0) return describe(value).value_or("?");
  std::string text;
  for (const Enumerator& each : value.type().enumerators()) {
    if (!std::has_single_bit(bits_of(each)) || (rest & bits_of(each)) == 0) continue;
    text.append(text.empty() ? "" : " | ").append(each.name);
    rest &= ~bits_of(each);
  }
  return rest == 0 ? text : text.append(text.empty() ? "" : " | ").append(std::to_string(rest));
}

std::optional<Value> edit_enum(View value) {
  const bool has_flags = is_flags(value.type());
  if (!begin_combo(enum_preview(value, has_flags))) return {};
  const std::uint64_t before = bits_of(value);
  std::uint64_t after = before, position = 0;
  for (const Enumerator& each : value.type().enumerators()) {
    const IdScope id(position++);
    const std::uint64_t bits = bits_of(each);
    const std::string_view doc = each.metadata ? each.metadata->doc : "";
    if (!has_flags || bits == 0) {
      if (choice(each.name, bits == before, doc)) after = bits;
      continue;
    }
    bool is_set = (before & bits) == bits;
    if (ImGui::Checkbox("##flag", &is_set)) after = is_set ? before | bits : before & ~bits;
    ImGui::SameLine();
    plain_text(each.name);
    if (wants_tooltip()) tooltip(doc);
  }
  ImGui::EndCombo();
  if (after == before) return {};
  return convert(View(after), value.type()).value_or(Value(value));  // This keeps the bits that have no name.
}

int resize_text(ImGuiInputTextCallbackData* data) {
  std::string& text = *static_cast<std::string*>(data->UserData);
  text.resize(static_cast<std::size_t>(data->BufTextLen));
  data->Buf = text.data();
  return 0;
}

std::optional<Value> edit_text(View value) {
  std::string text = value.as<std::string>().value_or({});
  if (text.find('\0') != text.npos || !is_utf8(text)) {
    dim_line(in_quotes(text));  // A text box would cut it short or mend it.
    return {};
  }
  constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackResize;
  // A box that is being typed in keeps its form when its last line break is deleted.
  const ImGuiID was_tall = ImGui::GetID("##tall");
  const auto lines = static_cast<float>(std::clamp<std::ptrdiff_t>(std::ranges::count(text, '\n') + 1, 1, 8));
  const bool is_tall = lines > 1 || ImGui::GetStateStorage()->GetBool(was_tall);
  const ImVec2 size(0, ImGui::GetFrameHeight() + lines * ImGui::GetTextLineHeight());
  const bool is_changed =
      is_tall ? ImGui::InputTextMultiline("##lines", text.data(), text.size() + 1, size, flags, resize_text, &text)
              : ImGui::InputText("##text", text.data(), text.size() + 1, flags, resize_text, &text);
  if (is_tall) ImGui::GetStateStorage()->SetBool(was_tall, ImGui::IsItemActive());
  if (!is_changed) return {};
  // Text that does not fit its type is passed on as it is, for the assignment to say why.
  const Value typed = Value::of(std::string(text.c_str()));
  return value.type().create(typed).value_or(typed);
}

/// `draft` is writable.
bool edit_scalar(const Value& draft, const Metadata& metadata) {
  const Type& type = draft.type();
  if (type.kind() == Kind::boolean) return ImGui::Checkbox("##bool", static_cast<bool*>(draft.address()));
  if (is_complex(type.kind())) {
    const ImGuiDataType part = type.kind() == Kind::complex64 ? ImGuiDataType_Float : ImGuiDataType_Double;
    return ImGui::DragScalarN("##complex", part, draft.address(), 2, 0.01F, nullptr, nullptr, format_for(part));
  }
  const Kind kind = type.kind() == Kind::enumeration ? type.elem()->kind() : type.kind();
  const bool is_changed = with_number(kind == Kind::boolean ? Kind::uint8 : kind, [&](auto zero, ImGuiDataType as) {
    return edit_number(*static_cast<decltype(zero)*>(draft.address()), as, metadata);
  });
  if (const std::string unit = unit_of(type); !unit.empty()) suffix_text(unit);
  return is_changed;
}

}  // namespace

std::optional<Value> edit_leaf(View value, const Metadata& metadata) {
  if (value.kind() == Kind::string) return edit_text(value);
  if (value.kind() == Kind::enumeration && !value.type().enumerators().empty()) return edit_enum(value);
  const Result<Value> draft = value.copy();
  if (draft && edit_scalar(*draft, metadata)) return *draft;
  return {};
}

}  // namespace ilk::imgui::detail
