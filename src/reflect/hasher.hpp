// Hashing without recursion.
#pragma once

#include <unordered_map>

#include "reflect/plan.hpp"

namespace ilk::detail {

/// Hashes values that do not change while it lives, and remembers what references lead to.
///
/// Cycles of different lengths can be deep-equal, so a hash must not depend on where a cycle closes. A referent from
/// which a cycle can be reached is endless, and counts as a constant wherever another referent refers to it.
class Hasher {
 public:
  Hasher(Plans& plans, Reach reach) : plans_(plans), reach_(reach) {}

  /// Of the value at `place`, together with `second` unless that is void. Throws as `checked` does.
  std::uint64_t hash(Raw place, Raw second = done());

 private:
  struct Digest {
    std::uint64_t hash = 0;
    bool is_endless = false;
  };
  /// A value whose parts are being hashed.
  struct Open {
    Digest digest = {};
    bool is_unordered = false;
    Digest* remembered = nullptr;  // Of a referent.
  };
  struct Task {
    enum Action : std::uint8_t { value, entry, referent, elements, close } action;
    Raw place = {};
    Raw second = {};
  };

  void run(Task task);
  void open(Open opened);
  void close();
  void add(Digest digest);
  void add_referent(Digest digest);
  void add_value(Raw place);
  void add_steps(Raw place);
  void add_step(const PlanStep& step, const void* object);
  void add_elements(Raw place);
  std::uint64_t hash_run(const LeafRun& run, std::size_t length);
  std::uint64_t hash_leaf(const PlanStep& step, const void* object);

  Plans& plans_;
  Reach reach_;
  Open current_;
  std::vector<Open> outer_;
  std::vector<Task> tasks_;
  std::size_t open_referents_ = 0;
  std::unordered_map<Referent, Digest, HashReferent> referents_;
};

}  // namespace ilk::detail
