// Telling that a description by hand leaves out some of a class's state.
#include <algorithm>
#include <memory>
#include <set>

#include "core/contents.hpp"

namespace ilk::detail {
namespace {

/// Bytes that a description accounts for.
struct Stretch {
  std::size_t begin;
  std::size_t end;
  std::size_t align;
  bool is_open = false;  // Its end is unknown.
};

void add_virtual_bases(const Contents& contents, std::set<const Type*>& found) {
  for (const Base& base : contents.bases) {
    if (!base.is_virtual() || found.insert(base.type).second) add_virtual_bases(contents_of(*base.type), found);
  }
}

/// The vtable pointer, the bases and the fields in order, and then the end of the class's own part, if that is known.
std::vector<Stretch> listed_stretches(const Contents& contents) {
  const Type& type = *contents.type;
  std::set<const Type*> virtual_bases;
  add_virtual_bases(contents, virtual_bases);
  const bool has_vtable = type.is_polymorphic() || !virtual_bases.empty();
  std::vector<Stretch> listed{{0, has_vtable ? sizeof(void*) : 0, has_vtable ? alignof(void*) : 1}};
  const auto add = [&](std::size_t offset, const Type& part) {
    listed.push_back({offset, offset + part.size(), part.align() ? part.align() : type.align(), part.size() == 0});
  };
  for (const Base& base : contents.bases) {
    if (!base.is_virtual()) add(static_cast<std::size_t>(base.offset), *base.type);
  }
  for (const Declaration& field : contents.declarations) {
    if (field.kind == MemberKind::field)
      add(field.bit_width ? field.value / field.type->align() * field.type->align() : field.value, *field.type);
  }
  std::ranges::sort(listed, {}, &Stretch::begin);
  // Some field then has an `alignas`, and nothing says which.
  if (type.align() > std::ranges::max(listed, {}, &Stretch::align).align) {
    for (Stretch& stretch : listed) stretch.align = type.align();
  }

  std::size_t own_end = type.size();
  for (const Type* base : virtual_bases) {
    const std::size_t room = (base->size() + type.align() - 1) / type.align() * type.align();
    own_end -= room == 0 ? own_end : std::min(room, own_end);
  }
  listed.push_back({own_end, own_end, type.align()});
  return listed;
}

/// Whether some of a class's own bytes are neither listed nor padding.
bool has_gap(const Contents& contents) {
  // A std::enable_shared_from_this need not be listed.
  const auto can_share = [](const Type* type) { return (type->lifecycle().flags & ILK_CAN_SHARE) != 0; };
  bool may_skip_self = can_share(contents.type) && std::ranges::none_of(contents.bases, can_share, &Base::type);
  bool is_open = false;
  std::size_t end = 0;
  for (const Stretch& stretch : listed_stretches(contents)) {
    if (stretch.begin >= end + stretch.align && !is_open) {
      if (!std::exchange(may_skip_self, false) || stretch.begin >= end + stretch.align + sizeof(std::weak_ptr<void>))
        return true;
    }
    is_open = stretch.is_open || (is_open && stretch.begin == stretch.end);
    end = std::max(end, stretch.end);
  }
  return false;
}

/// How many initialisers a field of this type takes in an aggregate. Only a C array, which has no key, takes several.
std::size_t initialisers_of(const Type& type) {
  if (TypeState::of(type).key || type.len() == 0) return 1;
  return type.len() * (type.kind() == Kind::array ? initialisers_of(*type.elem()) : 1);
}

}  // namespace

bool has_unlisted_state(const Contents& contents) {
  std::size_t initialisers = 0;
  for (const Declaration& field : contents.declarations) {
    if (field.kind == MemberKind::field) initialisers += initialisers_of(*field.type);
  }
  return initialisers < contents.least_initialisers || has_gap(contents);
}

}  // namespace ilk::detail
