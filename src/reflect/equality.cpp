// equal, deep_equal and is_zero.
#include <algorithm>
#include <unordered_set>

#include "reflect/hasher.hpp"

namespace ilk {
namespace detail {
namespace {

bool equal_by_operator(const TypePlan& plan, Raw a, Raw b, const Declaration* field) {
  if (!plan.equality) checked(within_field(fail_incomparable(a.type()), "compare", field));
  return plan.equality->call(View(a), View(b)).value().as<bool>().value();
}

/// For two subjects that need no plan.
[[gnu::always_inline]] inline std::optional<bool> equal_directly(Raw a, Raw b, Reach reach) {
  const Type& type = a.type();
  const auto slot_for = [&](const Type& each) {
    return reach == Reach::deep && has_elements(each) ? nullptr : slots_of(each).equal;
  };
  if (const auto slot = slot_for(type)) return MemberAccess::take<bool>(call_slot(slot, a, b)).value();
  if (type != b.type()) {
    if (const auto slot = slot_for(b.type())) return MemberAccess::take<bool>(call_slot(slot, b, a)).value();
    if (!is_native_text(type) || !is_native_text(b.type())) return false;
  }
  if (type.kind() == Kind::string) return text_at(a) == text_at(b);
  if (!type.is_scalar()) return std::nullopt;
  const IlkWord x = load_scalar(a), y = load_scalar(b);
  if (type.kind() == Kind::float32) return load<float>(&x) == load<float>(&y);
  return type.kind() == Kind::float64 ? load<double>(&x) == load<double>(&y) : x == y;
}

/// Compares from a stack of pairs that are still to do. Two referents that meet again are taken to be equal: if they
/// are not, their first meeting will show it.
class Comparison {
 public:
  explicit Comparison(Reach reach) : reach_(reach) {}

  /// `a` and `b` are places of one type.
  bool run(Raw a, Raw b) { return compare_steps(a, b) && finish(0); }

 private:
  struct Pair {
    Raw a, b;
  };
  using Meeting = std::pair<Referent, Referent>;
  struct HashMeeting {
    std::size_t operator()(const Meeting& meeting) const noexcept {
      return HashReferent()(meeting.first) * 31 + HashReferent()(meeting.second);
    }
  };
  struct HashedEntry : KeyedEntry {
    std::uint64_t hash;
  };

  /// Compares the pairs that lie above the first `kept`.
  bool finish(std::size_t kept) {
    while (pending_.size() > kept) {
      const Pair pair = pending_.back();
      pending_.pop_back();
      if (!compare_steps(pair.a, pair.b)) return false;
    }
    return true;
  }

  /// False if they differ, and true if they are equal or that is yet to be seen.
  bool compare(Raw a, Raw b) {
    if (plans_.of(a.type()).has_only_leaves) return compare_steps(a, b);
    pending_.push_back({a, b});
    return true;
  }

  bool compare_steps(Raw a, Raw b) { return compare_steps(plans_.of(a.type()), bytes_of(a), bytes_of(b)); }

  bool compare_steps(const TypePlan& plan, const void* a, const void* b) {
    for (const PlanStep& step : plan.steps) {
      if (!compare_step(step, step.place_in(a), step.place_in(b))) return false;
    }
    return true;
  }

  bool compare_step(const PlanStep& step, Raw a, Raw b) {
    const void* x = pointer(a.payload);
    const void* y = pointer(b.payload);
    switch (step.form) {
      case Form::bytes:
        return step.size == 0 || std::memcmp(x, y, step.size) == 0;
      case Form::bits:
        return read_bit_field(*step.field, x) == read_bit_field(*step.field, y);
      case Form::float32:
        return load<float>(x) == load<float>(y);
      case Form::float64:
        return load<double>(x) == load<double>(y);
      case Form::text:
        return text_at(a) == text_at(b);
      case Form::view:
        return viewed_by(a) == viewed_by(b);
      case Form::function:
        return function_identity(a) == function_identity(b);
      case Form::identity:
        return x == y;
      case Form::sealed:
        return equal_by_operator(plans_.of(*step.type), a, b, step.field);
      case Form::weak:
        return reach_ == Reach::shallow ? target_of(a) == target_of(b) : !target_of(a) == !target_of(b);
      case Form::pointer:
        if (reach_ == Reach::shallow || step.type->elem()->kind() == Kind::none) return target_of(a) == target_of(b);
        return compare_referents(owned_by(a), owned_by(b));
      case Form::choice:
        return alternative_of(a) == alternative_of(b) && compare(content_of(a), content_of(b));
      case Form::interface:
        a = subject_of(a), b = subject_of(b);
        if (const std::optional<bool> answer = equal_directly(a, b, reach_)) return *answer;
        return compare_referents(a, b);
      case Form::record:
        return compare(a, b);
      case Form::custom:
        if (const std::optional<bool> answer = equal_directly(a, b, reach_)) return *answer;
        [[fallthrough]];
      default:
        return compare_containers(a, b, step.field);
    }
  }

  bool is_first_meeting(Raw a, Raw b) {
    const Meeting meeting{referent_of(a), referent_of(b)};
    if (!met_.insert(meeting).second) return false;
    if (trials_ != 0) met_in_trials_.push_back(meeting);
    return true;
  }

  bool compare_referents(Raw a, Raw b) {
    if (a.type() != b.type()) return false;
    checked(check_whole(a));
    checked(check_whole(b));
    // A container that shares its elements keeps track of its own meetings.
    const bool may_recur = !plans_.of(a.type()).has_only_leaves && !shares_elements(a.type());
    return (may_recur && !is_first_meeting(a, b)) || compare(a, b);
  }

  bool compare_containers(Raw a, Raw b, const Declaration* field) {
    if (shares_elements(a.type())) {
      if (reach_ == Reach::shallow) checked(within_field(fail_incomparable(a.type()), "compare", field));
      if (!is_first_meeting(a, b)) return true;
    }
    const std::size_t length = length_of(a);
    if (length != length_of(b)) return false;
    if (length == 0) return true;
    if (is_keyed(a.type())) return compare_entries(a, b);
    if (const std::optional<LeafRun> run = leaf_run_of(a, plans_))
      return compare_runs(*run, leaf_run_of(b, plans_)->first, length);
    Elements others = elements_of(b);
    Elements::Iterator other = others.begin();
    for (const View element : elements_of(a)) {
      if (!compare(element.raw(), (*other).raw())) return false;
      ++other;
    }
    return true;
  }

  bool compare_runs(const LeafRun& run, const char* others, std::size_t length) {
    if (run.plan->is_all_bytes) return std::memcmp(run.first, others, length * run.stride) == 0;
    for (std::size_t at = 0; at < length; ++at) {
      if (!compare_steps(*run.plan, run.first + at * run.stride, others + at * run.stride)) return false;
    }
    return true;
  }

  bool compare_entry(const KeyedEntry& a, const KeyedEntry& b) {
    return compare(a.key, b.key) && compare(a.value, b.value);
  }

  bool compare_entries(Raw a, Raw b) {
    const Type& type = a.type();
    const std::string_view name = structure_of(type).template_name ? structure_of(type).template_name : "";
    const bool is_sorted = name.starts_with("std::") && !name.starts_with("std::unordered_");
    const bool has_plain_keys = plans_.of(*type.key()).has_only_leaves;
    if (is_sorted && has_plain_keys) {
      return std::ranges::equal(entries_of(a), entries_of(b),
                                [&](const KeyedEntry& x, const KeyedEntry& y) { return compare_entry(x, y); });
    }
    const bool keys_may_tie = has_shape(type, ILK_SHAPE_MULTI) || !has_plain_keys;
    std::vector<HashedEntry> mine = sorted_by_hash(a, keys_may_tie), theirs = sorted_by_hash(b, keys_may_tie);
    if (!std::ranges::equal(mine, theirs, {}, &HashedEntry::hash, &HashedEntry::hash)) return false;
    for (std::size_t at = 0; at < mine.size(); ++at) {
      if (!match(mine[at], std::span(theirs).subspan(at))) return false;
    }
    return true;
  }

  std::vector<HashedEntry> sorted_by_hash(Raw container, bool with_values) {
    if (!hasher_) hasher_.emplace(plans_, reach_);
    std::vector<HashedEntry> entries;
    for (const KeyedEntry& entry : entries_of(container))
      entries.push_back({entry, hasher_->hash(entry.key, with_values ? entry.value : done())});
    std::ranges::stable_sort(entries, {}, &HashedEntry::hash);
    return entries;
  }

  /// Brings the partner of `entry` to the front of `candidates`. The last that it could be needs no trial.
  bool match(const HashedEntry& entry, std::span<HashedEntry> candidates) {
    for (std::size_t at = 0;; ++at) {
      const bool is_last = at + 1 == candidates.size() || candidates[at + 1].hash != entry.hash;
      if (!is_last && !passes_trial(entry, candidates[at])) continue;
      std::swap(candidates[0], candidates[at]);
      return !is_last || compare_entry(entry, candidates[0]);
    }
  }

  /// Compares two entries to the end. If they differ, what was taken to be equal on the way is forgotten.
  bool passes_trial(const KeyedEntry& a, const KeyedEntry& b) {
    const Plans nesting;
    const std::size_t pending = pending_.size(), met = met_in_trials_.size();
    ++trials_;
    const bool are_equal = compare_entry(a, b) && finish(pending);
    --trials_;
    pending_.resize(pending);
    for (; !are_equal && met_in_trials_.size() > met; met_in_trials_.pop_back()) met_.erase(met_in_trials_.back());
    return are_equal;
  }

  Plans plans_;
  Reach reach_;
  std::vector<Pair> pending_;
  std::unordered_set<Meeting, HashMeeting> met_;
  std::size_t trials_ = 0;
  std::vector<Meeting> met_in_trials_;
  std::optional<Hasher> hasher_;
};

bool are_zero_bytes(const void* bytes, std::size_t size) {
  return std::ranges::all_of(std::span(static_cast<const char*>(bytes), size), [](char byte) { return byte == 0; });
}

/// As `may_be_zero`, for an instance of a run-time class.
bool may_be_zero_instance(Raw self, std::vector<Raw>& parts) {
  Plans plans;
  if (plans.of(self.type()).form == Form::identity) return false;
  for (const StateField& field : plans.of(self.type()).fields) {
    const char* address = field.location.in(pointer(self.payload));
    if (field.is_bit_field() && read_bit_field(*field.declaration, address) != 0) return false;
    if (field.is_overlapping() && !are_zero_bytes(address, field.type->size())) return false;
    if (!field.is_bit_field() && !field.is_overlapping()) parts.push_back(Raw::of(*field.type, 0, word(address)));
  }
  return !TypeState::of(self.type()).hooks->has_attributes(self);
}

/// False if the value at `place` is not zero. The parts of it that must be zero too are added to `parts`.
bool may_be_zero(const PlanStep& step, Raw place, std::vector<Raw>& parts) {
  const void* address = pointer(place.payload);
  const Type& type = place.type();
  switch (step.form) {
    case Form::bytes:
      return are_zero_bytes(address, step.size);
    case Form::bits:
      return read_bit_field(*step.field, address) == 0;
    case Form::float32:
      return load<float>(address) == 0;
    case Form::float64:
      return load<double>(address) == 0;
    case Form::identity:
      return false;
    case Form::record:
      return parts.push_back(place), true;
    default:
      break;
  }
  if (shares_elements(type)) return are_zero_bytes(address, type.size());
  if (type.kind() == Kind::array) {
    for (const View element : elements_of(place)) parts.push_back(element.raw());
    return true;
  }
  if (has_elements(type) || type.kind() == Kind::string) return length_of(place) == 0;
  if (type.kind() == Kind::variant) return parts.push_back(content_of(place)), alternative_of(place) == 1;
  if (!is_class(type)) return View(place).is_null();
  if (type.is_run_time_class()) return may_be_zero_instance(subject_of(place), parts);
  const Value zero = Value::adopt(checked(make_default(type)));
  return checked(equal_values(place, zero.raw(), Reach::shallow)).payload != 0;
}

}  // namespace

Raw equal_values(Raw a, Raw b, Reach reach) noexcept {
  return guarded_walk([&] {
    if (!a.type().is_scalar() || (a.tag & Raw::counted)) a = subject_of(a);
    if (!b.type().is_scalar() || (b.tag & Raw::counted)) b = subject_of(b);
    if (const std::optional<bool> answer = equal_directly(a, b, reach)) return truth(*answer);
    return truth(Comparison(reach).run(checked(check_whole(a)), checked(check_whole(b))));
  });
}

}  // namespace detail

Result<bool> is_zero(const Handle& value) noexcept {
  using namespace detail;
  return answer<bool>(guarded_walk([&] {
    Plans plans;
    std::vector<Raw> parts{checked(place_of(value.raw()))};
    while (!parts.empty()) {
      Raw part = parts.back();
      parts.pop_back();
      for (const PlanStep& step : plans.of(part.type()).steps) {
        if (!may_be_zero(step, step.place_in(bytes_of(part)), parts)) return truth(false);
      }
    }
    return truth(true);
  }));
}

}  // namespace ilk
