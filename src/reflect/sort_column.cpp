#include "reflect/sort_column.hpp"

#include <algorithm>
#include <bit>

namespace ilk::detail {
namespace {

constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
constexpr std::size_t bytes_per_digit = 7;

std::uint64_t real_digit(double real) {
  if (real != real) return ~std::uint64_t{0};
  const auto bits = std::bit_cast<std::uint64_t>(real == 0 ? 0.0 : real);
  return bits & top_bit ? ~bits : bits | top_bit;
}

/// Seven bytes, and then how many were left, up to eight.
std::uint64_t text_digit(std::string_view text, std::size_t level) {
  text.remove_prefix(level * bytes_per_digit);
  if (text.size() > bytes_per_digit) return (__builtin_bswap64(load<std::uint64_t>(text.data())) & ~0xffULL) | 8;
  std::uint64_t digit = text.size();
  for (std::size_t at = 0; at < text.size(); ++at)
    digit |= std::uint64_t{static_cast<unsigned char>(text[at])} << (56 - 8 * at);
  return digit;
}

/// Calls `use` with a value of the C++ type that a bool, a number or an enum has the bytes of.
template <class Use>
auto with_native_type(const Type& type, Use use) {
  switch (type.kind() == Kind::enumeration ? type.elem()->kind() : type.kind()) {
    case Kind::int8:
      return use(std::int8_t{});
    case Kind::int16:
      return use(std::int16_t{});
    case Kind::int32:
      return use(std::int32_t{});
    case Kind::int64:
      return use(std::int64_t{});
    case Kind::uint16:
      return use(std::uint16_t{});
    case Kind::uint32:
      return use(std::uint32_t{});
    case Kind::uint64:
      return use(std::uint64_t{});
    case Kind::float32:
      return use(float{});
    case Kind::float64:
      return use(double{});
    default:
      return use(std::uint8_t{});
  }
}

template <class Number>
std::uint64_t number_digit(Number number) {
  if constexpr (std::is_floating_point_v<Number>) return real_digit(number);
  return static_cast<std::uint64_t>(number) ^ (std::is_signed_v<Number> ? top_bit : 0);
}

bool has_order(const Type& type) {
  const Kind kind = type.kind();
  return is_number(kind) || kind == Kind::boolean || kind == Kind::enumeration || kind == Kind::string;
}

bool leads_on(const Type& type) { return type.kind() == Kind::pointer || is_wrapper(type); }

void check_order(const Type& type) {
  if (!has_order(type))
    checked(fail(ErrorKind::wrong_type, {"expected a bool, a number, an enum or text, got ", type}));
}

std::string_view first_name(std::string_view path) { return path.substr(0, path.find('.')); }
std::string_view after_first_name(std::string_view path) {
  return path.substr(std::min(first_name(path).size() + 1, path.size()));
}

void check_readable(const Member* member) {
  if (member && member->is_overlapping())
    checked(fail(ErrorKind::unsupported, {in_quotes(member->name()), " is a member of a union"}));
}

/// Finds the mistakes that types alone can show, so that they are errors even where no element leads that far.
void check_path(const Type* type, std::string_view path) {
  for (;; path = after_first_name(path)) {
    // A pointer type can be its own target.
    for (int hops = 0; hops < 8 && leads_on(*type) && type->elem(); ++hops) type = type->elem();
    if (leads_on(*type) || first_name(path).find('[') != std::string_view::npos) return;
    if (path.empty()) return check_order(*type);
    const bool may_have_more = type->is_polymorphic() || (is_class(*type) && !TypeState::of(*type).key);
    if (may_have_more && !type->find_member(first_name(path))) return;
    const Member& member = type->member(first_name(path)).value();
    if (member.kind() != MemberKind::function && member.type().kind() == Kind::none) return;
    type = &member.type();
  }
}

/// What pointers, optionals, variants and interfaces lead to. Void if one of them is null.
View opened(View value) {
  for (std::size_t hops = 0; leads_on(value.type()); ++hops) {
    if (value.is_null()) return {};
    if (hops == Plans::max_nesting) checked(fail(ErrorKind::unsupported, {"it leads through too many pointers"}));
    value = value.elem().value();
  }
  return value.is_null() ? View() : value;
}

}  // namespace

ElementPlaces::ElementPlaces(Raw sequence) : type_(*sequence.type().elem()) {
  Pass pass;
  checked(start_pass(sequence, pass));
  size_ = pass.length, first_ = static_cast<char*>(pointer(pass.first.payload)), stride_ = pass.stride;
  if (stride_ != 0) return;
  words_.resize(size_, pass.first.payload);
  if (type_.size() != 0) std::ranges::generate(words_, [&] { return next_element(pass).payload; });
  if (has_shape(sequence.type(), ILK_SHAPE_PACKED))
    first_ = reinterpret_cast<char*>(words_.data()), stride_ = sizeof(IlkWord);
}

SortColumn::SortColumn(const ElementPlaces& elements, SortKey key)
    : elements_(&elements), type_(&elements.type()), flip_(key.direction == Direction::descending ? ~0ULL : 0) {
  if (key.path.ends_with('.')) checked(fail(ErrorKind::syntax, {"the path ends with a dot"}));
  const std::string_view rest = skip_fixed_part(key.path);
  if (rest.empty() && has_order(*type_) && *type_ != type_of<const char*>()) return;
  check_path(type_, rest);
  fetched_.reserve(elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index)
    fetched_.push_back(fetch(View(*type_, elements[index] + offset_), rest));
}

std::string_view SortColumn::skip_fixed_part(std::string_view path) {
  for (; !path.empty() && type_->kind() == Kind::structure; path = after_first_name(path)) {
    const Member* member = MemberAccess::find(table_of(*type_), first_name(path));
    if (!member || member->kind() != MemberKind::field || member->bit_width() != 0) break;
    const Upcast& owner = Members::upcast(*member);
    if (owner.virtual_root || &Members::slots(*member) != &slots_for(Members::declaration(*member))) break;
    check_readable(member);
    offset_ += static_cast<std::size_t>(owner.offset) + member->offset();
    type_ = &member->type();
  }
  return path;
}

SortColumn::Fetched SortColumn::fetch(View start, std::string_view path) {
  Value holder;
  View key = opened(start);
  for (; !path.empty() && !key.is_void(); path = after_first_name(path)) {
    const Member* member = key.type().find_member(first_name(path));
    check_readable(member);
    if (holder.raw().tag & Raw::counted) kept_.push_back(holder);
    holder = key.get(first_name(path)).value();
    key = opened(holder);
  }
  if (key.is_void()) return {};
  check_order(key.type());
  Raw place = checked(place_of(key.raw()));
  if (key.kind() == Kind::string) {
    if (holder.raw().tag & Raw::counted) kept_.push_back(holder);
    return {.sort = Fetched::text, .characters = text_at(place)};
  }
  return with_native_type(key.type(), [&]<class Number>(Number) {
    const auto number = detail::load<Number>(bytes_of(place));
    const auto nearest = static_cast<double>(number);
    std::int64_t lost = 0;
    if constexpr (std::is_integral_v<Number>)
      lost = static_cast<std::int64_t>(static_cast<long double>(number) - nearest);
    return Fetched{key.kind() == Kind::boolean ? Fetched::boolean : Fetched::number,
                   {real_digit(nearest), number_digit(lost)}};
  });
}

void SortColumn::load(std::span<SortItem> items, std::size_t level) const {
  const auto load_each = [&, flip = flip_](auto digit_of) {
    for (SortItem& item : items) item.digit = digit_of(item.index) ^ flip;
  };
  const auto address = [&](std::size_t index) { return (*elements_)[index] + offset_; };
  if (!fetched_.empty()) {
    load_each([&](std::size_t index) -> std::uint64_t {
      const Fetched& key = fetched_[index];
      if (level == 0) return key.sort;
      return key.sort == Fetched::text ? text_digit(key.characters, level - 1) : key.digits[level - 1];
    });
  } else if (type_->kind() == Kind::string) {
    load_each([&](std::size_t index) { return text_digit(text_at(Raw::of(*type_, 0, word(address(index)))), level); });
  } else {
    with_native_type(*type_, [&]<class Number>(Number) {
      load_each([&](std::size_t index) { return number_digit(detail::load<Number>(address(index))); });
    });
  }
}

bool SortColumn::is_last(SortItem item, std::size_t level) const {
  const bool text_ends = ((item.digit ^ flip_) & 0xff) <= bytes_per_digit;
  if (fetched_.empty()) return type_->kind() != Kind::string || text_ends;
  return fetched_[item.index].sort == Fetched::text ? level != 0 && text_ends : level == 2;
}

}  // namespace ilk::detail
