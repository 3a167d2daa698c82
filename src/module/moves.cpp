#include "module/moves.hpp"

#include <algorithm>

namespace ilk::detail {
namespace {

bool holds_nothing_elsewhere(const Type& type) { return type.lifecycle().flags & ILK_TRIVIAL_COPY; }

/// What a `to` must hold to mean what `address` did in a `from`. 0 if the move does not tell.
IlkWord address_after_move(Raw target, Raw source, IlkWord address, const Type& to, const Type& from) {
  if (target.payload == 0) return 0;
  if (target.type() == source.type() && (to == from || (to.elem() && to.elem() == from.elem())))
    return target.payload + (address - source.payload);
  if (!to.elem() || !from.elem()) return 0;
  return part_of(source, *from.elem()) == address ? part_of(target, *to.elem()) : 0;
}

}  // namespace

bool is_disguised_pointer(const Type& type) {
  const std::size_t arguments = type.kind() == Kind::opaque ? type.name().find('<') : std::string_view::npos;
  if (arguments == std::string_view::npos) return false;
  const std::string_view name = type.name().substr(0, arguments);
  return name == "std::reference_wrapper" ||
         ((name.starts_with("std::") || name.starts_with("__gnu_cxx::")) && name.ends_with("iterator"));
}

IlkWord borrowed_address(Raw place) {
  return place.type().is_scalar() ? load_scalar(place) : length_of(place) == 0 ? 0 : viewed_by(place).address;
}

IlkWord part_of(Raw whole, const Type& part) {
  if (whole.type() == part || part.kind() == Kind::none) return whole.payload;
  const Upcast* upcast = is_class(whole.type()) ? table_of(whole.type()).find_ancestor(part) : nullptr;
  return upcast && !upcast->is_repeated ? word((*upcast)(static_cast<char*>(pointer(whole.payload)))) : 0;
}

void Moves::note_bytes(Raw target, Raw source, std::size_t size) {
  for (auto each = std::ranges::lower_bound(borrowed_, source.payload);
       each != borrowed_.end() && *each - source.payload < size; ++each) {
    moves_[*each].push_back({target, source});
  }
}

void Moves::note_whole(Raw target, Raw source) {
  if (View(source).is_void() || (source.tag & Raw::immediate)) return;
  if (target.tag & Raw::immediate) target = done();
  note(target, source);
  note_contents(target, source);
}

// No type that is copied whole holds itself, so this goes only as deep as the type does.
void Moves::note_contents(Raw target, Raw source) {
  const Type& type = source.type();
  if (borrowed_.empty() || (target.type() == type && holds_nothing_elsewhere(type))) return;
  if (is_sequence(type) ? !is_sequence(target.type()) : target.type().kind() != type.kind()) target = done();
  const TypePlan& plan = plans_.of(type);
  if (plan.form == Form::text && is_native_text(type)) {
    const bool is_known = target.payload != 0 && is_native_text(target.type());
    note_bytes(Raw::of(type_of<char>(), 0, is_known ? word(text_at(target).data()) : 0),
               Raw::of(type_of<char>(), 0, word(text_at(source).data())), length_of(source) + 1);
  } else if (plan.form == Form::sequence) {
    note_elements(target, source);
  } else if (plan.form == Form::keyed) {
    note_entries(target, source);
  } else if (plan.form == Form::choice) {
    note_whole(target.payload == 0 ? done() : content_of(target), content_of(source));
  } else if (plan.form == Form::record) {
    const bool is_known = target.payload != 0 && target.type() == type;
    for (const StateField& field : plan.fields) {
      if (field.is_overlapping() || field.is_bit_field()) continue;
      note_contents(Raw::of(*field.type, 0, is_known ? word(field.location.in(pointer(target.payload))) : 0),
                    Raw::of(*field.type, 0, word(field.location.in(pointer(source.payload)))));
    }
  }
}

void Moves::note_elements(Raw target, Raw source) {
  const Type& elem = *source.type().elem();
  const bool is_known = target.payload != 0 && length_of(target) >= length_of(source);
  if (void *to = nullptr, *from = nullptr; is_known && *target.type().elem() == elem && holds_nothing_elsewhere(elem) &&
                                           find_data(target, to) && find_data(source, from)) {
    return note_bytes(Raw::of(elem, 0, word(to)), Raw::of(elem, 0, word(from)), length_of(source) * elem.size());
  }
  Elements targets = elements_of(is_known ? target : source);
  Elements::Iterator each = targets.begin();
  for (const View element : elements_of(source)) {
    note_whole(is_known ? (*each).raw() : done(), element.raw());
    ++each;
  }
}

void Moves::note_entries(Raw target, Raw source) {
  const Type& type = target.type();
  const bool is_known = target.payload != 0 && type.key() == source.type().key() && !has_shape(type, ILK_SHAPE_MULTI);
  // A key is found by its value's address, or in a set by its own.
  std::unordered_map<IlkWord, KeyedEntry> targets;
  for (const KeyedEntry& entry : is_known ? entries_of(target) : std::vector<KeyedEntry>())
    targets.emplace(type.kind() == Kind::set ? entry.key.payload : entry.value.payload, entry);
  for (const KeyedEntry& entry : entries_of(source)) {
    KeyedEntry moved{done(), done()};
    if (is_known) {
      const auto& operations = operations_of<IlkMapOperations>(type);
      const auto found =
          targets.find(word(operations.find(&operations, pointer(target.payload), pointer(entry.key.payload))));
      if (found != targets.end()) moved = found->second;
    }
    note_whole(moved.key, entry.key);
    note_whole(moved.value, entry.value);
  }
}

bool Moves::point_anew(Raw target, Raw source) const {
  const IlkWord address = borrowed_address(source);
  const auto found = moves_.find(address);
  if (found == moves_.end()) return false;
  for (const Move& move : found->second) {
    const IlkWord moved = address_after_move(move.target, move.source, address, target.type(), source.type());
    if (moved == 0) continue;
    if (target.type().is_scalar()) return std::memcpy(pointer(target.payload), &moved, sizeof moved), true;
    if (target.type() != type_of<std::string_view>()) break;
    *static_cast<std::string_view*>(pointer(target.payload)) = {static_cast<char*>(pointer(moved)), length_of(source)};
    return true;
  }
  throw Error::adopt(fail(ErrorKind::lifetime, {"it points to a part of the old value whose new place is not known"}));
}

}  // namespace ilk::detail
