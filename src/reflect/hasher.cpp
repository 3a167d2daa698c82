#include "reflect/hasher.hpp"

#include <bit>

namespace ilk::detail {
namespace {

std::uint64_t hash_real(double real) { return std::bit_cast<std::uint64_t>(real == 0 ? 0.0 : real); }

std::uint64_t hash_bytes(const void* bytes, std::size_t size) {
  return hash_text({static_cast<const char*>(bytes), size});
}

/// A type that has only an `equal` slot gives no clue to what that ignores.
std::uint64_t hash_by_slot(Raw place) {
  const auto slot = slots_of(place.type()).hash;
  return slot ? MemberAccess::take<std::uint64_t>(call_slot(slot, place)).value() : 0;
}

bool goes_by_slot(const Type& type, Reach reach) {
  return (slots_of(type).equal || slots_of(type).hash) && (reach == Reach::shallow || !has_elements(type));
}

/// For a value that needs no plan. Such values may equal those of other types, so only their content counts.
[[gnu::always_inline]] inline bool hash_directly(Raw place, Reach reach, std::uint64_t& hash) {
  const Type& type = place.type();
  if (goes_by_slot(type, reach)) {
    hash = hash_by_slot(place);
  } else if (type.kind() == Kind::string) {
    hash = hash_text(text_at(place));
  } else if (type.is_scalar()) {
    IlkWord scalar = load_scalar(place);
    if (type.kind() == Kind::float32) scalar = hash_real(load<float>(&scalar));
    if (type.kind() == Kind::float64) scalar = hash_real(load<double>(&scalar));
    hash = mix_hash(0, scalar);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::uint64_t Hasher::hash(Raw place, Raw second) {
  current_ = {};
  if (!View(second).is_void()) add_value(second);
  add_steps(place);
  while (!tasks_.empty()) {
    const Task task = tasks_.back();
    tasks_.pop_back();
    run(task);
  }
  return current_.digest.hash;
}

void Hasher::run(Task task) {
  switch (task.action) {
    case Task::close:
      return close();
    case Task::elements:
      return add_elements(task.place);
    case Task::referent: {
      // While it is open it counts as endless, since whatever meets it then is on a cycle.
      const auto [known, is_new] = referents_.try_emplace(referent_of(task.place), Digest{0, true});
      if (!is_new) return add_referent(known->second);
      ++open_referents_;
      open({.remembered = &known->second});
      return shares_elements(task.place.type()) ? add_elements(task.place) : add_steps(task.place);
    }
    case Task::entry:
      open({});
      add_value(task.place);
      return add_value(task.second);
    case Task::value:
      open({});
      return add_steps(task.place);
  }
}

void Hasher::open(Open opened) {
  outer_.push_back(std::exchange(current_, opened));
  tasks_.push_back({Task::close});
}

void Hasher::close() {
  const Open closed = std::exchange(current_, outer_.back());
  outer_.pop_back();
  if (!closed.remembered) return add(closed.digest);
  --open_referents_;
  add_referent(*closed.remembered = closed.digest);
}

void Hasher::add(Digest digest) {
  std::uint64_t& hash = current_.digest.hash;
  hash = current_.is_unordered ? hash + mix_hash(0, digest.hash) : mix_hash(hash, digest.hash);
  current_.digest.is_endless |= digest.is_endless;
}

void Hasher::add_referent(Digest digest) { add(digest.is_endless && open_referents_ != 0 ? Digest{0, true} : digest); }

void Hasher::add_value(Raw place) {
  if (plans_.of(place.type()).has_only_leaves) return add_steps(place);
  tasks_.push_back({Task::value, place});
}

void Hasher::add_steps(Raw place) {
  for (const PlanStep& step : plans_.of(place.type()).steps) add_step(step, bytes_of(place));
}

void Hasher::add_step(const PlanStep& step, const void* object) {
  if (is_leaf(step.form)) return add({hash_leaf(step, object)});
  const Raw place = step.place_in(object);
  switch (step.form) {
    case Form::pointer:
      if (reach_ == Reach::shallow || step.type->elem()->kind() == Kind::none) return add({word(target_of(place))});
      if (const Raw target = owned_by(place); !View(target).is_void())
        return tasks_.push_back({Task::referent, checked(check_whole(target))});
      return add({});
    case Form::choice:
      add({alternative_of(place)});
      return add_value(content_of(place));
    case Form::interface: {
      const Raw content = subject_of(place);
      if (std::uint64_t hash = 0; View(content).is_void() || hash_directly(content, reach_, hash)) return add({hash});
      return tasks_.push_back({Task::referent, checked(check_whole(content))});
    }
    case Form::record:
      return add_value(place);
    default:
      if (goes_by_slot(*step.type, reach_)) return add({hash_by_slot(place)});
      if (!shares_elements(*step.type)) {
        if (const std::optional<LeafRun> run = leaf_run_of(place, plans_))
          return add({hash_run(*run, length_of(place))});
        return tasks_.push_back({Task::elements, place});
      }
      if (reach_ == Reach::shallow) checked(within_field(fail_incomparable(*step.type), "hash", step.field));
      return tasks_.push_back({Task::referent, place});
  }
}

void Hasher::add_elements(Raw place) {
  if (reach_ == Reach::shallow && shares_elements(place.type())) checked(fail_incomparable(place.type()));
  if (const std::optional<LeafRun> run = leaf_run_of(place, plans_)) return add({hash_run(*run, length_of(place))});
  open({.digest = {length_of(place)}, .is_unordered = is_keyed(place.type())});
  if (is_keyed(place.type())) {
    for (const auto& [key, value] : entries_of(place)) tasks_.push_back({Task::entry, key, value});
  } else {
    for (const View element : elements_of(place)) add_value(element.raw());
  }
}

std::uint64_t Hasher::hash_run(const LeafRun& run, std::size_t length) {
  if (run.plan->is_all_bytes) return hash_bytes(run.first, length * run.stride);
  std::uint64_t hash = length;
  for (std::size_t at = 0; at < length; ++at) {
    for (const PlanStep& step : run.plan->steps) hash = mix_hash(hash, hash_leaf(step, run.first + at * run.stride));
  }
  return hash;
}

std::uint64_t Hasher::hash_leaf(const PlanStep& step, const void* object) {
  const Raw place = step.place_in(object);
  const void* address = pointer(place.payload);
  switch (step.form) {
    case Form::bytes:
      return hash_bytes(address, step.size);
    case Form::bits:
      return read_bit_field(*step.field, address);
    case Form::float32:
      return hash_real(load<float>(address));
    case Form::float64:
      return hash_real(load<double>(address));
    case Form::text:
      return hash_text(text_at(place));
    case Form::view:
      return HashReferent()(viewed_by(place));
    case Form::function:
      return function_identity(place);
    case Form::weak:
      return reach_ == Reach::shallow ? word(target_of(place)) : target_of(place) != nullptr;
    case Form::identity:
      return place.payload;
    default:
      // Nobody knows which fields an operator== looks at, so none of them may count.
      if (!plans_.of(*step.type).equality) checked(within_field(fail_incomparable(*step.type), "hash", step.field));
      return 0;
  }
}

Raw hash_value(Raw value, Reach reach) noexcept {
  return guarded_walk([&] {
    const Raw place = value.type().is_scalar() && !(value.tag & Raw::counted) ? value : subject_of(value);
    std::uint64_t hash = 0;
    if (!hash_directly(place, reach, hash)) {
      Plans plans;
      hash = Hasher(plans, reach).hash(checked(check_whole(place)));
    }
    return Raw::of(type_of<std::uint64_t>(), Raw::immediate, hash);
  });
}

}  // namespace ilk::detail
