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

/// For one Word of bytes or more, up to two. The two ends may overlap.
template <class Word>
[[gnu::always_inline]] inline bool same_ends(const void* a, const void* b, std::size_t size) {
  const std::size_t last = size - sizeof(Word);
  return load<Word>(a) == load<Word>(b) &&
         load<Word>(static_cast<const char*>(a) + last) == load<Word>(static_cast<const char*>(b) + last);
}

/// As memcmp, but with no call for a field or two.
[[gnu::always_inline]] inline bool same_bytes(const void* a, const void* b, std::size_t size) {
  if (size - 8 <= 8) return same_ends<std::uint64_t>(a, b, size);
  if (size - 4 < 4) return same_ends<std::uint32_t>(a, b, size);
  return size == 0 || std::memcmp(a, b, size) == 0;
}

/// Compares from a stack of pairs that are still to do. Two referents that meet again are taken to be equal: if they
/// are not, their first meeting will show it.
class Comparison {
 public:
  explicit Comparison(Reach reach) : reach_(reach) {}

  /// `a` and `b` are places of one type.
  bool run(Raw a, Raw b) { return compare_steps(a, b) && finish(0); }

 private:
  /// How many sequences within one another are compared on the spot. The elements of a deeper one go on the stack.
  static constexpr std::size_t max_run_depth = 4;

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

  [[gnu::always_inline]] bool compare_steps(const TypePlan& plan, const void* a, const void* b) {
    for (const PlanStep& step : plan.steps) {
      if (!compare_step(step, step.location.in(a), step.location.in(b))) return false;
    }
    return true;
  }

  [[gnu::always_inline]] bool compare_step(const PlanStep& step, const void* x, const void* y) {
    if (step.form == Form::bytes) return same_bytes(x, y, step.size);
    if (step.form == Form::float64) return load<double>(x) == load<double>(y);
    if (step.form == Form::float32) return load<float>(x) == load<float>(y);
    const Raw a = Raw::of(*step.type, 0, word(x)), b = Raw::of(*step.type, 0, word(y));
    if (step.form == Form::text) return same_text(text_at(a), text_at(b));
    return step.form == Form::sequence ? compare_containers(a, b, step.field) : compare_rarer_step(step, a, b);
  }

  [[gnu::always_inline]] static bool same_text(std::string_view a, std::string_view b) {
    return a.size() == b.size() && same_bytes(a.data(), b.data(), a.size());
  }

  [[gnu::noinline]] bool compare_rarer_step(const PlanStep& step, Raw a, Raw b) {
    const void* x = pointer(a.payload);
    const void* y = pointer(b.payload);
    switch (step.form) {
      case Form::bits:
        return read_bit_field(*step.field, x) == read_bit_field(*step.field, y);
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
    if (shares_elements(a.type())) [[unlikely]] {
      if (!may_compare_shared(a, b, field)) return true;
    }
    const std::size_t length = length_of(a);
    if (length != length_of(b)) return false;
    if (length == 0) return true;
    void *mine = nullptr, *theirs = nullptr;
    if (!find_data(a, mine) || !find_data(b, theirs))
      return is_keyed(a.type()) ? compare_entries(a, b) : compare_in_turn(a, b);
    const Type& element = *a.type().elem();
    const TypePlan& plan = plans_.of(element);
    if (plan.is_all_bytes) return same_bytes(mine, theirs, length * element.size());
    if (!plan.has_only_leaves && run_depth_ >= max_run_depth) return compare_in_turn(a, b);
    return compare_runs(plan, static_cast<const char*>(mine), static_cast<const char*>(theirs), length, element.size());
  }

  /// False if these containers, which share their elements, have met before.
  [[gnu::noinline]] bool may_compare_shared(Raw a, Raw b, const Declaration* field) {
    if (reach_ == Reach::shallow) checked(within_field(fail_incomparable(a.type()), "compare", field));
    return is_first_meeting(a, b);
  }

  [[gnu::noinline]] bool compare_in_turn(Raw a, Raw b) {
    Elements others = elements_of(b);
    Elements::Iterator other = others.begin();
    for (const View element : elements_of(a)) {
      if (!compare(element.raw(), (*other).raw())) return false;
      ++other;
    }
    return true;
  }

  [[gnu::noinline]] bool compare_runs(const TypePlan& plan, const char* a, const char* b, std::size_t length,
                                      std::size_t stride) {
    ++run_depth_;
    std::size_t at = 0;
    while (at < length && compare_steps(plan, a + at * stride, b + at * stride)) ++at;
    --run_depth_;
    return at == length;
  }

  bool compare_entry(const KeyedEntry& a, const KeyedEntry& b) {
    return compare(a.key, b.key) && compare(a.value, b.value);
  }

  [[gnu::noinline]] bool compare_entries(Raw a, Raw b) {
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
  std::size_t run_depth_ = 0;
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
