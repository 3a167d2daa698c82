// The objects that an owner keeps alive because C++ points to them.
#include "classes.hpp"

#include <unordered_set>

#include "foreign.hpp"

namespace ilk::python {
namespace {

/// What was kept by a root that Python has dropped while C++ still shares its value.
struct Orphan {
  WeakRef counted;
  std::weak_ptr<const void> shared;
  Kept kept;

  [[nodiscard]] bool is_over() const noexcept { return counted.is_expired() && shared.expired(); }
};

struct Keepers {
  Kept for_ever;  // For objects that C++ owns outright.
  std::unordered_multimap<const void*, Orphan> orphans;
  std::size_t next_sweep = 0;
};

Keepers& keepers() {
  static Keepers& all = *new Keepers;
  return all;
}

void count_place(const Kept::Place& place, int by) {
  count_dependent(place.object.get(), by);
  if (Instance* target = place.is_pointer ? as_instance(place.object.get()) : nullptr)
    target->more().pointer_fields += by;
}

void let_go(Kept kept) noexcept {
  for (const auto& [place, each] : kept.by_place) count_place(each, -1);
  for (const auto& [object, each] : kept.once) count_dependent(object, -1);
  for (const auto& [pointer, each] : kept.targets) count_dependent(each.object.get(), -1);
}

void sweep_orphans() {
  auto& [for_ever, orphans, next_sweep] = keepers();
  std::vector<Kept> over;
  for (auto each = orphans.begin(); each != orphans.end();) {
    if (each->second.is_over()) over.push_back(std::move(each->second.kept));
    each = each->second.is_over() ? orphans.erase(each) : std::next(each);
  }
  next_sweep = 2 * orphans.size();
  for (Kept& kept : over) let_go(std::move(kept));
}

Kept& kept_by(Instance* root) {
  if (!root || !root->is_counted()) return keepers().for_ever;
  Kept& kept = root->more().kept;
  track(*root);
  auto& orphans = keepers().orphans;
  if (kept.is_empty() && !orphans.empty()) {
    const auto found = orphans.find(find_address(*root));
    if (found != orphans.end() && !found->second.is_over()) kept = std::move(orphans.extract(found).mapped().kept);
  }
  return kept;
}

/// The same without making a record. Null if there is none.
Kept* find_kept(Instance& root) {
  return root.is_counted() && !root.extras && keepers().orphans.empty() ? nullptr : &kept_by(&root);
}

/// What merely lies in the root needs no keeping, and neither does what nothing in Python owns.
bool needs_keeping(const Instance* root, PyObject* object) noexcept {
  Instance* kept = as_instance(object);
  if (!kept) return true;
  if (whole_of(*kept).is_counted()) return &whole_of(*kept) != root;
  return &whole_of(*kept) != root && &root_of(*kept) != root && root_of(*kept).is_counted();
}

/// Calls `visit(View)` with a value and each described part of it that may hold a pointer. Gives how many there were.
template <class Visit>
std::size_t for_each_holder(View whole, Visit visit) {
  std::vector<View> pending{whole};
  const auto add = [&](const Result<View>& inner) {
    if (inner && holds_pointers(inner->type())) pending.push_back(*inner);
  };
  std::size_t count = 0;
  for (; !pending.empty(); ++count) {
    const View value = pending.back();
    pending.pop_back();
    visit(value);
    const Type& type = value.type();
    // What is only borrowed or shared may be gone, or lead back here.
    if (count != 0 && (type.is_borrowing() || type.has_shape(ILK_SHAPE_COUNTED))) continue;
    if (is_choice(type) || type.has_shape(ILK_SHAPE_UNIQUE)) {
      if (!value.is_null()) add(value.elem());
    } else if (is_container(type)) {
      for (const View element : value.elements().value()) add(element);
    } else if (is_class(type)) {
      for (const Member* field : type.fields()) {
        const bool is_readable = !field->is_overlapping() || is_raw_pointer(field->type());
        if (field->kind() == MemberKind::field && is_readable && holds_pointers(field->type())) add(field->view(value));
      }
    }
  }
  return count;
}

/// Lets go of the retired targets that no described field points to. In a large owner they gather first, so that
/// searching costs a fixed amount for each.
void release_retired(Kept& kept, Instance& root, Instance& whole) {
  constexpr std::size_t values_per_target = 64;
  const void* owner = find_address(root);
  Kept::Retired& retired = kept.retired[owner];
  // The assignment has one pin. Any other call may be changing the value, on another thread.
  if (!owner || retired.pointers.size() * values_per_target < retired.last_search || root.busy > root.exports + 1)
    return;
  const std::vector<const void*> pointers = std::exchange(retired.pointers, {});
  std::unordered_set<const void*> unused(pointers.begin(), pointers.end());
  const auto spare = [&](View value) {
    if (is_raw_pointer(value.type())) unused.erase(pointer_in(value));
  };
  retired.last_search = for_each_holder(in_place(View(root.value)), spare);
  if (&whole != &root) retired.last_search += for_each_holder(in_place(View(whole.value)), spare);
  if (retired.last_search <= values_per_target) kept.retired.erase(owner);
  std::vector<Owned> released;  // Ending one may run code that sets more fields.
  for (const void* pointer : pointers) {
    const auto found = kept.targets.find(pointer);
    if (!unused.contains(pointer) || found == kept.targets.end() || found->second.fields != 0) continue;
    count_dependent(released.emplace_back(std::move(found->second.object)).get(), -1);
    kept.targets.erase(found);
  }
}

/// Adds what is kept for just the pointers in one value, and may be let go when they are set again.
void add_pointed_to(const Kept& kept, View value, std::vector<Owned>& referents) {
  if (kept.targets.empty() && kept.by_place.empty()) return;
  for_each_holder(value, [&](View part) {
    const auto* place = static_cast<const char*>(part.address());
    const bool is_pointer = is_raw_pointer(part.type());
    const auto field = place ? kept.by_place.find(is_pointer ? place : place + 1) : kept.by_place.end();
    if (field != kept.by_place.end()) referents.push_back(field->second.object);
    const auto target = is_pointer ? kept.targets.find(pointer_in(part)) : kept.targets.end();
    if (target != kept.targets.end()) referents.push_back(target->second.object);
  });
}

/// The share that C++ gave out with a value, or the value's own control block.
std::shared_ptr<const void> share_of(Instance& instance) noexcept {
  if (!(instance.value.tag & Raw::indirect)) return nullptr;
  return View(instance.value).as<std::shared_ptr<const void>>().value_or(nullptr);
}

}  // namespace

void count_dependent(PyObject* object, int by) noexcept {
  if (!object) return;
  if (Instance* instance = as_instance(object)) instance->dependents += by;
  if (!PyTuple_CheckExact(object)) return;
  for (Py_ssize_t at = 0; at < PyTuple_GET_SIZE(object); ++at) {
    if (Instance* instance = as_instance(PyTuple_GET_ITEM(object, at))) instance->dependents += by;
  }
}

void keep_once(Instance* holder, PyObject* object) {
  Instance* root = holder ? &root_of(*holder) : nullptr;
  if (!needs_keeping(root, object)) return;
  if (kept_by(root).once.try_emplace(object, object).second) count_dependent(object, 1);
}

void keep_all(Instance* holder, const std::vector<Owned>& referents) {
  for (const Owned& referent : referents) keep_once(holder, referent.get());
}

void keep_at(Instance* holder, const void* place, bool is_pointer, PyObject* object) {
  Instance* root = holder ? &whole_of(*holder) : nullptr;
  if (root && !root->is_counted()) root = &root_of(*root);
  if (Instance* kept = object ? as_instance(object) : nullptr; kept && &whole_of(*kept) == root) object = nullptr;
  if (!object && root && root->is_counted() && !root->extras && keepers().orphans.empty()) return;
  auto& places = kept_by(root).by_place;
  const auto former = places.extract(place);
  if (former) count_place(former.mapped(), -1);
  if (!object) return;
  count_place(places.emplace(place, Kept::Place{Owned(object), is_pointer}).first->second, 1);
}

void keep_target(Instance& holder, const void* former, const void* pointer, PyObject* object) {
  Instance& root = root_of(holder);
  if (object && needs_keeping(&root, object)) {
    const auto [entry, is_new] = kept_by(&root).targets.try_emplace(pointer, Kept::Target{Owned(object), 0});
    ++entry->second.fields;
    if (is_new) count_dependent(object, 1);
    if (entry->second.object.get() != object) keep_once(&holder, object);  // Such as a struct and its first field.
  }
  Kept* kept = find_kept(root);
  if (!kept) return;
  const auto found = kept->targets.find(former);
  if (found == kept->targets.end()) return;
  std::size_t& fields = found->second.fields;
  if (fields != 0) --fields;
  if (fields != 0) return;
  kept->retired[find_address(root)].pointers.push_back(former);
  release_retired(*kept, root, whole_of(holder));
}

void add_kept_targets(Instance& root, View value, std::vector<Owned>& referents) {
  if (const Kept* kept = find_kept(root)) add_pointed_to(*kept, value, referents);
}

void add_referents(Instance& instance, std::vector<Owned>& referents, View taken) {
  if (!holds_pointers(instance.type())) return;
  Instance& whole = whole_of(instance);
  for_each_in(whole.owner, [&](Instance& lender) { referents.emplace_back(lender.object()); });
  Instance& root = root_of(instance);
  if (const Kept* all = &root != &instance || !root.is_counted() ? find_kept(root) : nullptr) {
    if (!taken.is_void() || find_address(instance))
      add_pointed_to(*all, in_place(taken.is_void() ? View(instance.value) : taken), referents);
  }
  if (!whole.extras) return;
  const Kept& kept = whole.extras->kept;
  // What the whole keeps for all its parts may be a lot, so a part's copy keeps the whole instead.
  if (instance.is_part() && kept.once.size() + kept.by_place.size() > 8)
    return referents.push_back(Owned(whole.object()));
  for (const auto& [place, each] : kept.by_place) referents.push_back(each.object);
  for (const auto& [object, each] : kept.once) referents.push_back(each);
  if (instance.is_part()) return;
  for (const auto& [pointer, each] : kept.targets) referents.push_back(each.object);
}

void release_orphans() {
  if (!keepers().orphans.empty()) sweep_orphans();
}

bool is_alone(Instance& instance) noexcept {
  if (instance.link > Link::lent || !instance.is_counted() || instance.value.object()->retain_count() != 1)
    return false;
  return instance.value.object()->is_sole_owner() || share_of(instance).use_count() <= 2;
}

void release_value(Instance& instance) noexcept {
  Kept kept = instance.extras ? std::exchange(instance.extras->kept, {}) : Kept();
  if (instance.is_counted() && instance.link != Link::given) {
    if (Reference* reference = reference_in(View(instance.value)); reference && reference->object == instance.object())
      reference->object = nullptr;
    const void* address = View(instance.value).address();
    Orphan orphan;
    const bool keeps_others = !kept.is_empty();
    if (keeps_others && address && !instance.value.object()->is_sole_owner())
      orphan = {WeakRef::to(*instance.value.object()).value_or({}), share_of(instance), {}};
    const Raw value = instance.value;
    instance.value.tag &= ~(Raw::counted | Raw::indirect);
    instance.link = Link::gone;
    {
      // A destructor may wait for a thread that is waiting for the GIL, or call Python while an exception is raised.
      const ErrorAside aside;
      wait_for_turn();
      const Activity activity;
      const HoldingTurn turn(instance.may_call_back && python_objects_held ? &value.type() : nullptr);
      value.object()->release();
    }
    if (!orphan.is_over()) {
      orphan.kept = std::exchange(kept, {});
      keepers().orphans.emplace(address, std::move(orphan));
      if (keepers().orphans.size() > keepers().next_sweep) sweep_orphans();
    }
  }
  let_go(std::move(kept));
}

}  // namespace ilk::python
