// The buffer of a sequence whose numbers lie side by side.
#include "containers.hpp"

namespace ilk::python {
namespace {

/// What one exported buffer needs until it is released.
struct Export {
  explicit Export(Instance& instance) : pin(instance, Pin::buffer) {}

  Pin pin;
  std::optional<Window> window;
  std::vector<Py_ssize_t> shape;
  std::vector<Py_ssize_t> strides;
};

}  // namespace

int export_buffer(PyObject* object, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded([&] {
    const Container sequence(object);
    const View view = sequence.view();
    const auto* operations = view.type().operations<IlkSequenceOperations>();
    auto exported = std::make_unique<Export>(sequence.instance());
    const Type* element = view.type().elem();
    exported->shape.push_back(static_cast<Py_ssize_t>(view.len().value()));
    exported->strides.push_back(static_cast<Py_ssize_t>(element->size()));
    for (; element->kind() == Kind::array; element = element->elem()) {
      exported->shape.push_back(static_cast<Py_ssize_t>(element->len()));
      exported->strides.push_back(static_cast<Py_ssize_t>(element->elem()->size()));
    }
    const std::string name(view.type().name());
    if (!buffer_format(*element) || (operations && !operations->data))
      raise(PyExc_BufferError, name + " does not hold numbers side by side");
    const bool is_read_only = view.is_read_only() || view.type().is_elem_const();
    if (is_read_only && (flags & PyBUF_WRITABLE)) raise(PyExc_BufferError, "this " + name + " is read-only");
    if ((flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS && exported->shape.size() > 1)
      raise(PyExc_BufferError, name + " is in C order");
    void* data = operations ? operations->data(operations, view.address()) : view.address();
    if (exported->shape[0] != 0) exported->window.emplace(data, nullptr);
    *buffer = {.buf = data ? data : view.address(),
               .obj = Py_NewRef(object),
               .len = exported->shape[0] * exported->strides[0],
               .itemsize = static_cast<Py_ssize_t>(element->size()),
               .readonly = is_read_only,
               .ndim = flags & PyBUF_ND ? static_cast<int>(exported->shape.size()) : 1,
               .format = flags & PyBUF_FORMAT ? const_cast<char*>(buffer_format(*element)) : nullptr,
               .shape = flags & PyBUF_ND ? exported->shape.data() : nullptr,
               .strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? exported->strides.data() : nullptr,
               .suboffsets = nullptr,
               .internal = nullptr};
    buffer->internal = exported.release();
    return 0;
  });
}

void release_buffer(PyObject*, Py_buffer* buffer) { delete static_cast<Export*>(buffer->internal); }

}  // namespace ilk::python
