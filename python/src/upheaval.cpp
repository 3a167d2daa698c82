#include "upheaval.hpp"

#include <algorithm>
#include <unordered_set>

#include "instance.hpp"

namespace ilk::python {
namespace {

Window::All& windows() {
  static auto& all = *new Window::All;
  return all;
}

/// Whether it can be, or own, the target of an instance.
bool has_storage(const Type& type) noexcept {
  if (type.is_scalar() || type.is_run_time_class() || type.has_shape(ILK_SHAPE_COUNTED)) return false;
  return is_class(type) || is_choice(type) || type.has_shape(ILK_SHAPE_UNIQUE) ||
         (is_container(type) && !type.is_borrowing());
}

/// Finds what borrows from the described storage that one value owns.
class Survey {
 public:
  Survey(View whole, std::size_t first, bool includes_whole) {
    if (includes_whole) {
      add(whole);
    } else if (has_storage(whole.type())) {
      add_contents(whole, first);
    }
    while (!pending_.empty()) {
      const View value = pending_.back();
      pending_.pop_back();
      add_contents(value, 0);
    }
  }

  std::unordered_set<Instance*> borrowers;
  bool has_export = false;

 private:
  void add(const Result<View>& value) {
    if (!value || !value->address() || !has_storage(value->type())) return;
    add_windows(value->address(), value->type().size());
    for (const bool is_read_only : {false, true}) {
      Instance* known = find_listed(View(value->type(), value->address(), is_read_only));
      if (known && known->is_borrowed()) borrowers.insert(known);
    }
    pending_.push_back(*value);
  }

  void add_windows(const void* start, std::size_t size) {
    const auto* first = static_cast<const char*>(start);
    for (auto each = windows().lower_bound(first); each != windows().end() && each->first < first + size; ++each) {
      has_export |= !each->second;
      if (!each->second || Py_REFCNT(each->second->object()) == 0) continue;
      const View span(each->second->value);
      if (span.len().value() * span.type().elem()->size() <= size - static_cast<std::size_t>(each->first - first))
        borrowers.insert(each->second);
    }
  }

  void add_contents(View value, std::size_t first) {
    const Type& type = value.type();
    if (is_container(type)) return add_elements(value, first);
    if (!is_class(type)) return value.is_null() ? void() : add(value.elem());
    for (const Member* field : type.fields()) {
      if (field->kind() == MemberKind::field && !field->is_overlapping() && has_storage(field->type()))
        add(field->view(value));
    }
  }

  void add_elements(View container, std::size_t first) {
    const Type& type = container.type();
    const Type& element = type.kind() == Kind::set ? *type.key() : *type.elem();
    const auto* operations = type.kind() == Kind::slice ? type.operations<IlkSequenceOperations>() : nullptr;
    if (operations && operations->data && !windows().empty())
      add_windows(operations->data(operations, container.address()), container.len().value() * element.size());
    if (!has_storage(element)) return;
    if (operations && (operations->data || operations->at)) {
      for (std::size_t position = container.len().value(); position-- > first;) add(container.index(position));
    } else {
      for (const View each : container.elements().value()) add(each);
    }
  }

  std::vector<View> pending_;
};

void end_borrower(Instance& instance) noexcept {
  if (instance.link > Link::lent) return;
  unlist(instance);
  instance.link = Link::gone;
  if (instance.extras) instance.extras->window.reset();
}

}  // namespace

Window::Window(const void* data, Instance* span) : entry_(windows().emplace(static_cast<const char*>(data), span)) {}

Window::~Window() { windows().erase(entry_); }

void watch_span(Instance& instance) {
  const View span(instance.value);
  if (!instance.is_counted() || span.len().value() == 0) return;
  instance.more().window.emplace(span.index(0).value().address(), &instance);
}

Upheaval::Upheaval(View whole, std::size_t first) : Upheaval(whole, first, false) {}

Upheaval::Upheaval(View whole, std::size_t first, bool is_ended) : whole_(whole), first_(first), is_ended_(is_ended) {
  if (!whole.address() || (!is_ended && (whole.type().lifecycle().flags & ILK_TRIVIAL_COPY))) return;
  const Survey survey(whole, first, is_ended);
  const bool is_in_call = std::ranges::any_of(survey.borrowers, [](const Instance* each) { return each->busy != 0; });
  if (survey.has_export || is_in_call) {
    raise(PyExc_BufferError,
          "cannot change this " + std::string(whole.type().name()) +
              (survey.has_export ? " while a buffer of it is exported" : " while a call is using it"));
  }
  for (Instance* borrower : survey.borrowers) borrowers_.emplace_back(borrower->object());
}

Upheaval::~Upheaval() {
  std::unordered_set<Instance*> survivors;
  try {
    if (!is_ended_ && !borrowers_.empty()) survivors = Survey(whole_, first_, false).borrowers;
  } catch (const std::exception&) {  // None is then known to be safe.
  }
  for (const Owned& each : borrowers_) {
    Instance& borrower = instance_at(each.get());
    if (!survivors.contains(&borrower)) end_borrower(borrower);
  }
}

}  // namespace ilk::python
