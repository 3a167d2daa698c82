#include "module/scalars.hpp"

#include <algorithm>
#include <bit>

#include "core/binary.hpp"
#include "core/bits.hpp"
#include "core/registry.hpp"
#include "reflect/copier.hpp"

namespace ilk::detail {
namespace {

const Enumerator* find_successor(const Type& type, const Enumerator& old) {
  const std::span<const Enumerator> all = type.enumerators();
  auto found = std::ranges::find(all, old.name, &Enumerator::name);
  if (found == all.end()) {
    found = std::ranges::find_if(
        all, [&](const Enumerator& each) { return std::ranges::count(each.metadata->former_names, old.name) != 0; });
  }
  return found == all.end() ? nullptr : &*found;
}

IlkWord bits_of(const Type& type, std::int64_t value) { return wrapped(static_cast<IlkWord>(value), type).payload; }

Raw match_enum(const Type& type, Raw old) {
  const IlkWord value = load_scalar(old);
  const Enumerator* gone = nullptr;
  const Enumerator* gone_flag = nullptr;
  IlkWord covered = 0, flags = 0;
  for (const Enumerator& each : old.type().enumerators()) {
    const IlkWord bits = bits_of(old.type(), each.value);
    const bool is_its_flag = std::has_single_bit(bits) && (bits & value);
    if (bits != value && !is_its_flag) continue;
    const Enumerator* successor = find_successor(type, each);
    if (bits == value && successor) return Raw::of(type, Raw::immediate, bits_of(type, successor->value));
    if (bits == value) gone = &each;
    if (!is_its_flag) continue;
    covered |= bits;
    if (successor) flags |= bits_of(type, successor->value);
    if (!successor) gone_flag = &each;
  }
  const bool is_union = covered == value && value != 0;
  if (!gone && is_union) gone = gone_flag;
  if (gone) checked(fail(ErrorKind::out_of_range, {type, " no longer has the enumerator ", in_quotes(gone->name)}));
  if (is_union) return Raw::of(type, Raw::immediate, flags);

  // A number that had no name stays as it is, unless it would gain a meaning.
  Temporaries temporaries;
  const Raw number =
      checked(convert_to_store(Raw::of(*old.type().elem(), Raw::immediate, value), *type.elem(), temporaries));
  for (const Enumerator& each : type.enumerators()) {
    if (bits_of(type, each.value) == number.payload && value != 0)
      checked(fail(ErrorKind::out_of_range,
                   {text_of_number(number), " had no name, and would now be ", type, "::", each.name}));
  }
  return Raw::of(type, Raw::immediate, number.payload);
}

}  // namespace

Raw migrate_scalar(const Type& type, Raw old) {
  if (type == old.type()) return Raw::of(type, Raw::immediate, load_scalar(old));
  if (type.kind() == Kind::enumeration && old.type().kind() == Kind::enumeration) return match_enum(type, old);
  Temporaries temporaries;
  return checked(convert_to_store(old, type, temporaries));
}

void migrate_scalar_field(Raw target, const Declaration& field, Raw source, const Declaration& old_field) {
  if (old_field.bit_width != 0)
    source = Raw::of(source.type(), Raw::immediate, read_bit_field(old_field, pointer(source.payload)));
  const Raw scalar = migrate_scalar(target.type(), source);
  // The range is held against only a value that was within its old one, as C++ code may store any.
  if (field.metadata->has_range() && !Value::adopt(check_range(source, *old_field.metadata)).raw().failed())
    checked(check_range(scalar, *field.metadata));
  if (field.bit_width == 0)
    return static_cast<void>(std::memcpy(pointer(target.payload), &scalar.payload, target.type().size()));
  checked(check_width(scalar, field.bit_width));
  write_bit_field(field, pointer(target.payload), scalar.payload);
}

void migrate_union_member(Raw target, const Declaration& field, Raw source, const Declaration& old_field) {
  const auto lock = lock_registry();
  const bool is_unchanged = field.is_overlapping && old_field.is_overlapping &&
                            field.bit_width == old_field.bit_width && field.first_bit == old_field.first_bit &&
                            same_layout(*field.type, *old_field.type);
  if (!is_unchanged || !(field.type->lifecycle().flags & ILK_TRIVIAL_COPY))
    checked(fail(ErrorKind::unsupported, {"it is a member of a union, and nothing says whether it is in use"}));
  if (field.bit_width != 0)
    return write_bit_field(field, pointer(target.payload), read_bit_field(old_field, pointer(source.payload)));
  std::memcpy(pointer(target.payload), pointer(source.payload), field.type->size());
}

}  // namespace ilk::detail
