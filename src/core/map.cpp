// Maps and sets.
#include "core/container.hpp"

namespace ilk {
namespace detail {
namespace {

const IlkMapOperations& map_operations(Raw map) { return operations_of<IlkMapOperations>(map.type()); }

/// The place of a map or a set whose keys can be compared.
Raw searchable(Raw map, bool to_change) {
  if (!is_keyed(map.type())) return fail(ErrorKind::wrong_type, {"expected a map or a set, got ", map.type()});
  if (!map_operations(map).find)
    return fail(ErrorKind::unsupported, {"the keys of ", map.type(), " cannot be compared"});
  return to_change ? changeable(map) : place_of(map);
}

/// A place that holds `key` as the map's own type of key.
Raw key_for(Raw map, Raw key, Temporaries& temporaries) {
  const Route route = find_route(key, {map.type().key(), Passing::const_reference});
  const Raw converted = route ? follow(route, key, temporaries) : explain(route, key);
  if (!converted.failed()) return converted;
  return within(converted, {"the key: "});
}

}  // namespace

Raw find_key(Raw map, Raw key, bool required) noexcept {
  return guarded([&] {
    const Raw place = searchable(map, false);
    if (place.failed()) return place;
    Temporaries temporaries;
    const Raw wanted = key_for(place, key, temporaries);
    if (wanted.failed()) return wanted;
    const Type& type = place.type();
    if (const void* found =
            map_operations(place).find(&map_operations(place), pointer(place.payload), pointer(wanted.payload))) {
      const bool is_const = type.kind() == Kind::set || type.is_elem_const();
      return Raw::of(*type.elem(), is_const ? Raw::read_only : place.tag & Raw::read_only, word(found));
    }
    if (!required) return done();
    const Kind kind = wanted.type().kind();
    const std::string shown = kind == Kind::string ? "the key " + in_quotes(text_at(wanted))
                              : is_number(kind)    ? "the key " + text_of_number(wanted)
                                                   : "that key";
    return fail(ErrorKind::no_such_key, {"this ", type, " does not have ", shown});
  });
}

Raw put_key(Raw map, Raw key, Raw value) noexcept {
  return guarded([&] {
    const Raw place = searchable(map, true);
    if (place.failed()) return place;
    const Type& type = place.type();
    const IlkMapOperations& with = map_operations(place);
    if (type.kind() == Kind::set && value.type().kind() != Kind::none)
      return fail(ErrorKind::wrong_type, {"a set has no values"});
    Temporaries temporaries;
    Raw stored_key = convert_to_store(key, *type.key(), temporaries);
    if (stored_key.failed()) return within(stored_key, {"the key: "});
    void* found =
        has_shape(type, ILK_SHAPE_MULTI) ? nullptr : with.find(&with, pointer(place.payload), bytes_of(stored_key));
    if (found)
      return type.kind() == Kind::set
                 ? done()
                 : assign(Raw::of(*type.elem(), type.is_elem_const() ? Raw::read_only : 0, word(found)), value);

    if (!with.insert) return fail(ErrorKind::unsupported, {type, " cannot grow"});
    stored_key = expiring_element(stored_key, *type.key(), temporaries);
    if (stored_key.failed()) return stored_key;
    Raw stored_value = type.kind() == Kind::set ? done() : expiring_element(value, *type.elem(), temporaries);
    if (stored_value.failed()) return stored_value;
    with.insert(&with, pointer(place.payload), bytes_of(stored_key), bytes_of(stored_value));
    return done();
  });
}

Raw erase_key(Raw map, Raw key) noexcept {
  return guarded([&] {
    const Raw place = searchable(map, true);
    if (place.failed()) return place;
    Temporaries temporaries;
    const Raw wanted = key_for(place, key, temporaries);
    if (wanted.failed()) return wanted;
    const std::size_t count =
        map_operations(place).erase(&map_operations(place), pointer(place.payload), pointer(wanted.payload));
    return Raw::of(type_of<std::size_t>(), Raw::immediate, count);
  });
}

}  // namespace detail

Result<void> Handle::clear() const noexcept {
  if (kind() == Kind::slice) return set_len(0);
  if (kind() == Kind::optional || kind() == Kind::interface) return assign(nullptr);
  return Result<void>::adopt(detail::guarded([&] {
    if (!detail::is_keyed(type())) return detail::fail(ErrorKind::wrong_type, {type(), " cannot be emptied"});
    const Raw place = detail::changeable(raw_);
    if (!place.failed())
      detail::map_operations(place).clear(&detail::map_operations(place), detail::pointer(place.payload));
    return place;
  }));
}

Result<Entries> View::entries() const noexcept {
  if (kind() != Kind::map) return Error::adopt(detail::fail(ErrorKind::wrong_type, {"expected a map, got ", type()}));
  const Result<Elements> values = elements();
  if (!values) return values.error();
  return Entries(*values);
}

}  // namespace ilk
