// What sequences, maps and sets have in common. The rest of their methods are in ilk/_containers.py.
#pragma once

#include "conversion.hpp"

namespace ilk::python {

/// A container during one operation: the object itself, or its base if it is of a class that derives from one.
class Container {
 public:
  explicit Container(PyObject* object);

  [[nodiscard]] Instance& instance() const noexcept { return instance_at(object_.get()); }
  [[nodiscard]] const Type& type() const noexcept { return instance().type(); }
  [[nodiscard]] View view() const { return in_place(view_of(instance())); }
  /// The same, once it is known to be writable.
  [[nodiscard]] View view_to_change() const;
  /// The same, once it is known that its elements may be moved. Until the Container ends, nothing else may move them.
  View view_to_resize();
  /// Keeps what a value that was just stored needs.
  void finish(Conversion& conversion) const;
  /// Stores over the element at `place` by `assign()`. An instance that stood for the element goes on with the old
  /// value, unless a buffer or a call is using it in place.
  template <class Assign>
  void replace(View place, Instance* part, Assign assign) const {
    check_replaceable(part);
    const Upheaval upheaval(place);
    const Owned held(part ? part->object() : nullptr);
    const bool is_copied = part && !part->busy && !part->slot->has_shape(ILK_SHAPE_UNIQUE) &&
                           part->type().is_copyable() && find_address(*part);
    Value former = is_copied ? View(part->value).copy().value() : Value();
    const Pin pin(instance(), Pin::reading_call);
    assign();
    if (is_copied) detach_part(*part, std::move(former));
  }

 private:
  Owned object_;
  std::optional<Pin> pin_;
};

/// Lets the instance for an element that is about to be removed from `place` take its value along.
void hand_over(Instance* part, View place);

int export_buffer(PyObject* object, Py_buffer* buffer, int flags);
void release_buffer(PyObject* object, Py_buffer* buffer);

}  // namespace ilk::python
