// The walk behind deep_copy and migrate. Each object is first begun, as a default value or a shallow copy, and then
// filled in where it lies. A target need not have its source's type.
#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "reflect/plan.hpp"

namespace ilk::detail {

/// Makes one copy. It keeps its own stack of tasks, so the depth of the data does not matter.
class Copier {
 public:
  /// What one try has found out too late, and the next is told from the start.
  struct Hindsight {
    std::unordered_set<Referent, HashReferent> weak_targets;  // Those that turned out to be copied.
    std::vector<IlkWord> borrowed;                            // Where raw pointers point, sorted.
  };

  explicit Copier(Hindsight& hindsight) : hindsight_(hindsight) {}
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;
  /// Takes a copy that was not kept apart from its far end, so that no cycle leaks and no destructor recurses.
  virtual ~Copier();

  /// Gives nothing if another try would know better.
  std::optional<Value> try_copy(Raw value);
  void keep() noexcept { links_.clear(); }

 protected:
  /// What a task hands down to those that it adds.
  struct Context {
    const Declaration* field = nullptr;  // The innermost one that it is part of.
    bool will_move = false;              // It lies in an entry that has yet to be moved into its map.
    bool may_be_freed = false;           // A destructor of what holds it might free what its raw pointers lead to.
  };

  /// The type of the copy of an object whose place does not decide that.
  virtual const Type& type_for(const Type& type) { return type; }
  /// Whether the type's own copy is a deep one.
  virtual bool copies_itself(const Type& type);
  /// Whether the copy is to share this object, which a shared or counted pointer leads to.
  virtual bool shares(Raw place);
  /// A counted `type` for `fill` to finish.
  virtual Value begin(Raw source, const Type& type);
  virtual void fill(Raw target, Raw source);
  /// Turns what `begin` gave for `source` into its deep copy.
  virtual void finish_later(Raw begun, Raw source);
  /// The copy of a scalar that a handle holds itself.
  virtual Raw copy_of_immediate(Raw scalar) { return scalar; }
  /// Runs when every object has its place. False asks for another try.
  virtual bool settle() { return true; }
  /// Hears of a task that failed. The rest go on unless it throws.
  virtual void report(Error failure);

  bool has_deep_copy(const Type& type, const TypePlan& plan);
  void fill_later(Raw target, Raw source, const Declaration* field);
  void fill_dict(Raw target, Raw source);
  void fill_alternative(Raw target, std::size_t alternative, Raw content);
  void fill_pointer(Raw target, Raw source);
  void fill_container(Raw target, Raw source);
  static void overwrite(Raw target, Raw source);
  static void reset_to_default(Raw place);

  Plans plans_;
  Hindsight& hindsight_;
  Context context_;

 private:
  struct Task {
    void (Copier::*action)(const Task&);
    Raw target;
    Raw source;
    Context context;
    Raw value = {};              // Of an entry, whose key is the source.
    std::size_t first_link = 0;  // These bound the links within an entry.
    std::size_t end_link = 0;
  };

  static Value owned(Raw counted) { return Value::adopt(checked(counted)); }
  static Raw writable_place(const Handle& value) { return Raw::of(value.type(), 0, word(value.address())); }
  static Raw expiring(const Value& value) { return Raw::of(value.type(), Raw::movable, word(value.address())); }
  /// Moves `value` to `target`, even if its type cannot be assigned.
  static void replace_with(void* target, const Value& value);

  void run(const Task& task);
  void run_fill(const Task& task) { fill(task.target, task.source); }
  Value copy_of(Raw place, const Type& type);
  Value copy_of_counted(Raw counted);
  void fill_fields(const TypePlan& plan, Raw target, Raw source);
  void fill_interface(Raw target, Raw source);
  void point_to_same(Raw target, Raw source);
  Raw begin_for_sole_owner(Raw object, const Type& type);
  void fill_elements(Raw target, Raw source);
  void fill_entries(Raw target, Raw source);
  void begin_entry(const Task& task);
  void end_entry(const Task& task);
  void insert_entry(const Task& task);

  std::vector<Task> tasks_;
  std::vector<Task> entries_;  // Finished, and waiting to be inserted. Inner ones come first.
  std::unordered_map<Referent, Value, HashReferent> copies_;
  std::unordered_set<Referent, HashReferent> solely_owned_;
  std::vector<Referent> weak_targets_;           // Those that were not copied yet when they were met.
  std::vector<std::shared_ptr<void>> observed_;  // Keeps weak pointers alive until their owners are copied.
  std::vector<Value> kept_;                      // The parts of entries.
  std::vector<Raw> links_;  // The places in the copy that keep other parts of it alive, oldest first.
};

}  // namespace ilk::detail
