// What a result may point into, and so takes on from the objects that it came from.
#include "classes.hpp"

#include "foreign.hpp"

namespace ilk::python {
namespace {

/// Gathers the lenders of one result, so that feeding results back into calls builds no chain.
class Lenders {
 public:
  explicit Lenders(Instance& result) : result_(result) {}

  void add(Instance& source, bool is_receiver) {
    Instance& whole = whole_of(source);
    if (!whole.is_counted()) return add_lenders_of(whole);
    const bool is_borrowed = !result_.is_counted();
    const bool keeps_others = whole.extras && !whole.extras->kept.is_empty();
    if (!is_borrowed && points_into(View(result_.value), View(source.value).address(), source.type().size()))
      return add_one(source);
    if (!owns_memory(whole) && !keeps_others) {
      return whole.owner || !is_receiver ? add_lenders_of(whole) : add_one(source);
    }
    if (!owns_memory(result_)) return add_one(source);
    // An owner is taken to refer to what an earlier one of its own type refers to, and not to that one itself.
    for (Instance* at = &whole;; at = &whole_of(first_owner(*at))) {
      if (at->type() == result_.type() && (at->owner || !is_receiver)) return add_lenders_of(*at);
      if (!at->owner) return add_one(source);
    }
  }

  void finish() {
    if (!first_) return;
    Owned all(first_->object());
    if (!more_.empty()) {
      all = checked(PyTuple_New(static_cast<Py_ssize_t>(more_.size()) + 1));
      PyTuple_SET_ITEM(all.get(), 0, Py_NewRef(first_->object()));
      for (std::size_t at = 0; at < more_.size(); ++at)
        PyTuple_SET_ITEM(all.get(), at + 1, Py_NewRef(more_[at]->object()));
    }
    set_owner(result_, all.get());
    if (!owns_memory(result_)) result_.link = Link::lent;
  }

 private:
  void add_lenders_of(const Instance& instance) {
    for_each_in(instance.owner, [&](Instance& lender) { add_one(lender); });
  }

  void add_one(Instance& lender) {
    if (!first_) first_ = &lender;
    if (&lender != first_ && std::ranges::find(more_, &lender) == more_.end()) more_.push_back(&lender);
  }

  Instance& result_;
  Instance* first_ = nullptr;
  std::vector<Instance*> more_;
};

}  // namespace

bool holds_pointers(const Type& type) {
  if (type.is_scalar() || type.kind() == Kind::string) return type.is_borrowing() && type.kind() != Kind::func;
  return remembered<struct HoldsPointers>(type, [&] { return may_hold_pointers(type); });
}

void add_lenders(Instance& result, const Sources& sources) {
  const bool borrows = sources.borrows.value_or(!result.is_counted() || holds_pointers(result.type()));
  if (!borrows && !python_objects_held) return;
  Lenders lenders(result);
  const bool is_only_numbers =
      !sources.borrows && result.is_counted() && !owns_memory(result) && !has_address(View(result.value));
  // A copy of a struct needs the targets of its pointer fields even after those of the original are set again.
  const bool may_be_copy =
      borrows && result.is_counted() && !result.type().is_borrowing() && result.value.object()->is_sole_owner();
  std::vector<Owned> targets;
  const auto add = [&](Instance* source, bool is_receiver) {
    if (!source || source == &result) return;
    result.may_call_back |= python_objects_held && borrows && is_calling_back(*source);
    if (may_be_copy) add_kept_targets(root_of(*source), in_place(View(result.value)), targets);
    if (borrows && !is_only_numbers && source->link <= Link::given)
      lenders.add(*source, is_receiver || sources.borrows.has_value());
  };
  add(sources.receiver, true);
  for (PyObject* argument : sources.arguments) add(as_instance(argument), !sources.receiver && !result.is_counted());
  result.may_call_back |= python_objects_held && borrows && !sources.receiver;
  keep_all(&result, targets);
  lenders.finish();
}

void mark_calling_back(Instance& instance) noexcept {
  whole_of(instance).may_call_back = root_of(instance).may_call_back = true;
}

bool is_calling_back(const Instance& instance) noexcept {
  const Instance* at = &instance;
  while (!at->may_call_back && at->owner) at = &first_owner(*at);
  return at->may_call_back;
}

}  // namespace ilk::python
