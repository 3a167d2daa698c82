// What deep_copy and migrate need to know of instances.
#include "classes/instance.hpp"

namespace ilk::detail {
namespace {

/// Where the dict of `self` keeps the value of `name`, which it has.
Value* cell_in_dict(Raw self, const Name& name) {
  const InstanceHead& head = head_of(self);
  const std::uint32_t index = state_of(self.type()).keys.find(name);
  if (index < head.capacity && !is_empty(head.values[index])) return reinterpret_cast<Value*>(&head.values[index]);
  return const_cast<Value*>(head.extras->unshared.find(name.text()));
}

}  // namespace

Raw begin_instance_copy(const Type& type) { return default_new(type, {}); }

std::vector<std::pair<Value*, const Value*>> pair_dicts(Raw target, Raw source) {
  const std::vector<Attribute> attributes = copy_dict(source);
  for (const Attribute& attribute : attributes) store_in_dict(target, Name(attribute.name), Value());
  std::vector<std::pair<Value*, const Value*>> cells;
  for (const Attribute& attribute : attributes)
    cells.emplace_back(cell_in_dict(target, Name(attribute.name)), cell_in_dict(source, Name(attribute.name)));
  return cells;
}

}  // namespace ilk::detail
