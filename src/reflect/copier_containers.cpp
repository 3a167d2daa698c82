// How a deep copy fills sequences, maps and sets.
#include <algorithm>

#include <ilk/reflect/values.hpp>

#include "reflect/composed.hpp"
#include "reflect/copier.hpp"

namespace ilk::detail {
namespace {

/// Whether an entry can be found again by its key, and never moves.
bool has_stable_entries(const Type& map) {
  const char* name = structure_of(map).template_name;
  return name && (name == std::string_view("std::map") || name == std::string_view("std::unordered_map"));
}

}  // namespace

void Copier::fill_container(Raw target, Raw source) {
  const auto fill_content = [&] {
    is_keyed(source.type()) ? fill_entries(target, source) : fill_elements(target, source);
  };
  if (!shares_elements(source.type()) || !shares_elements(target.type())) return fill_content();
  const Referent referent = referent_of(source);
  if (const auto known = copies_.find(referent); known != copies_.end()) {
    links_.push_back(target);
    checked(assign(target, known->second.raw()));
    return;
  }
  reset_to_default(target);
  if (is_nil(View(source)).value()) return;
  if (is_keyed(source.type())) {
    start_map(pointer(target.payload));
  } else {
    links_.push_back(target);
    // Even an empty one is not nil. If there can be no room, filling it says why.
    static_cast<void>(View(target).set_cap(length_of(source)));
  }
  fill_content();
  copies_.emplace(referent, owned(make_copy(target)));
}

void Copier::fill_elements(Raw target, Raw source) {
  const Type& type = target.type();
  const std::size_t length = length_of(source);
  if (type.kind() == Kind::slice) {
    if (type != source.type()) static_cast<void>(View(target).set_len(0));
    if (length_of(target) != length && !View(target).set_len(length)) {
      View(target).set_len(0).value();
      for (const View element : elements_of(source))
        View(target).append(View(expiring(begin(element.raw(), *type.elem())))).value();
    }
  }
  const std::size_t room = length_of(target);
  Elements targets = elements_of(target);
  Elements::Iterator each = targets.begin();
  std::size_t filled = 0;
  for (const View element : elements_of(source)) {
    if (filled++ == room) checked(fail(ErrorKind::out_of_range, {type, " has no room for ", length, " elements"}));
    if (!element.address() || !(*each).address())
      checked(fail(ErrorKind::wrong_type, {"expected ", type, ", got ", source.type()}));
    fill_later(writable_place(*each), element.raw(), context_.field);
    ++each;
  }
}

void Copier::fill_entries(Raw target, Raw source) {
  View(target).clear().value();
  links_.push_back(target);
  const std::vector<KeyedEntry> entries = entries_of(source);
  if (!entries.empty() && !operations_of<IlkMapOperations>(target.type()).insert)
    checked(fail(ErrorKind::unsupported, {target.type(), " cannot grow"}));
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
    tasks_.push_back({&Copier::begin_entry, target, entry->key, context_, entry->value});
}

/// A key's place in a map depends on its content, so unless the key is plain, an entry is made apart and moved in when
/// all else is finished.
void Copier::begin_entry(const Task& task) {
  const Type& type = task.target.type();
  const Value key = begin(task.source, *type.key());
  const Value value = View(task.value).is_void() ? Value() : begin(task.value, *type.elem());
  const bool is_plain = key.type() == task.source.type() && copies_itself(key.type());
  if (is_plain && has_stable_entries(type)) {
    const auto& operations = operations_of<IlkMapOperations>(type);
    context_.will_move = true;  // A plain key is finished already, but a migration must hear that it moves.
    finish_later(writable_place(key), task.source);
    context_ = task.context;
    insert_entry({nullptr, task.target, expiring(key), context_, expiring(value)});
    void* inserted = operations.find(&operations, pointer(task.target.payload), pointer(task.source.payload));
    if (!inserted) checked(fail(ErrorKind::unsupported, {"a key of this ", type, " differs from itself"}));
    return finish_later(Raw::of(value.type(), 0, word(inserted)), task.value);
  }
  kept_.insert(kept_.end(), {key, value});
  tasks_.push_back({&Copier::end_entry, task.target, expiring(key), context_, expiring(value), links_.size()});
  context_.will_move = true;
  finish_later(writable_place(key), task.source);
  if (!value.is_void()) finish_later(writable_place(value), task.value);
}

void Copier::end_entry(const Task& task) {
  entries_.push_back(task);
  entries_.back().action = &Copier::insert_entry;
  entries_.back().end_link = links_.size();
}

void Copier::insert_entry(const Task& task) {
  const auto& operations = operations_of<IlkMapOperations>(task.target.type());
  const std::size_t before = length_of(task.target);
  try {
    operations.insert(&operations, pointer(task.target.payload), pointer(task.source.payload),
                      pointer(task.value.payload));
    if (length_of(task.target) == before)
      checked(fail(ErrorKind::unsupported, {"two keys of this ", task.target.type(), " are alike once copied"}));
  } catch (...) {
    // They may have ended with the entry.
    std::ranges::fill(std::span(links_).subspan(task.first_link, task.end_link - task.first_link), done());
    throw;
  }
}

}  // namespace ilk::detail
