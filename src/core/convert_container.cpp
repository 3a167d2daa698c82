// Routes from one container to another.
#include "core/container.hpp"

namespace ilk::detail {
namespace {

Raw check_length(Raw source, const Type& to) {
  const bool is_fixed = to.kind() == Kind::array || to.len() != 0;
  if (!is_fixed || to.len() == length_of(source)) return done();
  return fail(ErrorKind::out_of_range, {"expected ", to.len(), " elements, got ", length_of(source)});
}

Raw add_element(Raw target, std::size_t position, const Pass& pass, Raw element) {
  if (target.type().kind() == Kind::array) return set_index(target, position, element);
  if (target.type().kind() == Kind::slice) return append(target, element);
  const Raw put =
      target.type().kind() == Kind::set ? put_key(target, element, done()) : put_key(target, pass.key, element);
  const bool was_merged = !put.failed() && target.type().kind() == Kind::map && length_of(target) != position + 1;
  return was_merged ? fail(ErrorKind::out_of_range, {"its key is the same as an earlier one"}) : put;
}

/// Counts the containers that this thread is converting, one inside another. One may even hold itself.
class Nesting {
 public:
  Nesting() noexcept { ++depth; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth; }

  [[nodiscard]] Raw check() const {
    return depth <= 32 ? done() : Error(ErrorKind::out_of_range, "it has more than 32 levels to convert").detach();
  }

 private:
  static inline thread_local int depth = 0;
};

Raw element_by_element(const Route& route, Raw from, Temporaries& temporaries) {
  const Nesting nesting;
  if (const Raw checked = nesting.check(); checked.failed()) return checked;
  Pass pass;
  if (const Raw started = start_pass(from, pass); started.failed()) return started;
  if (const Raw checked = check_length(pass.container, *route.target.type); checked.failed()) return checked;
  const Raw target = temporaries.keep(make_default(*route.target.type));
  for (std::size_t position = 0; position < pass.length && !target.failed(); ++position) {
    const Raw added = add_element(target, position, pass, element_in_turn(pass, position));
    if (added.failed()) return within(added, {"element ", position, ": "}, "[" + std::to_string(position) + "]");
  }
  return target;
}

Raw field_by_field(const Route& route, Raw from, Temporaries& temporaries) {
  const Raw target = temporaries.keep(make_default(*route.target.type));
  if (target.failed()) return target;
  const std::span<const Member* const> fields = route.target.type->fields();
  const bool has_fields = from.type().kind() == Kind::structure;
  const Raw source = place_of(from);
  if (source.failed()) return source;
  if (const std::size_t count = has_fields ? from.type().fields().size() : length_of(source); count != fields.size()) {
    return fail(ErrorKind::out_of_range, {"expected ", fields.size(), " elements, got ", count});
  }
  for (std::size_t position = 0; position < fields.size(); ++position) {
    const Raw part =
        detach(has_fields ? from.type().fields()[position]->view(View(source)) : View(source).index(position));
    const Raw stored = part.failed() ? part : initialise(*fields[position], target, part);
    if (stored.failed()) return stored;
  }
  return target;
}

Raw as_span(const Route& route, Raw from, Temporaries& temporaries) {
  const Type& type = *route.target.type;
  const Raw place = place_of(from);
  if (place.failed()) return place;
  if (const Raw checked = check_length(place, type); checked.failed()) return checked;
  void* data = nullptr;
  find_data(place, data);
  const auto& operations = operations_of<IlkSequenceOperations>(type);
  Blank blank(type);
  operations.wrap(&operations, blank.storage(), data, length_of(place));
  return temporaries.keep(blank.finish());
}

Route route_to_span(Raw from, const Type& to) {
  const Type& type = from.type();
  if (!is_contiguous(type) || type.elem() != to.elem()) return {};
  if (!to.is_elem_const() && (type.is_elem_const() || (from.tag & Raw::read_only)))
    return Route::refused(Route::Refusal::read_only);
  return {.step = as_span,
          .rank = {Rank::extension, 0, nullptr, to.is_elem_const() ? std::uint8_t{2} : std::uint8_t{0}}};
}

/// A recursive type would ask this of itself for ever, so containers of containers are left to be tried.
Route route_for_each(const Type& from, const Type& to) {
  const bool is_nested = from != to && (is_sequence(from) || is_keyed(from)) && (is_sequence(to) || is_keyed(to));
  if (is_nested) return {.step = element_by_element, .rank = {Rank::extension}};
  const Route route = find_route(Raw::of(from, 0, 0), {&to, Passing::const_reference}, false);
  return route.consumes ? Route{} : route;
}

}  // namespace

Route route_to_tuple(Raw from) {
  const Type& type = from.type();
  const auto is_numbered = [&] { return type.find_member("0") || structure_of(type).operations; };
  if (!is_sequence(type) && (type.kind() != Kind::structure || !is_numbered())) return {};
  return {.step = field_by_field, .rank = {Rank::extension, 16}};
}

Route route_to_container(Raw from, const Type& to) {
  const Type& type = from.type();
  if (to.is_borrowing()) return route_to_span(from, to);
  if (to.kind() == Kind::map ? type.kind() != Kind::map : !is_sequence(type) && type.kind() != Kind::set) return {};
  const Route each = route_for_each(*type.elem(), *to.elem());
  if (!each || (to.kind() == Kind::map && !route_for_each(*type.key(), *to.key()))) return {};
  const bool changes_kind = (type.kind() == Kind::set) != (to.kind() == Kind::set);
  return {.step = element_by_element,
          .rank = {Rank::extension, static_cast<std::uint8_t>(1 + 2 * each.rank.tier + changes_kind)}};
}

}  // namespace ilk::detail
