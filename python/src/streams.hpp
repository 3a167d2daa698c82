// Python's files as std::ostream and std::istream.
#pragma once

#include "conversion.hpp"

namespace ilk::python {

bool is_stream(const Type& type);
/// Whether the object has the `write` or the `read` that this stream needs.
bool can_be_stream(PyObject* file, const Type& stream);
/// A stream that lasts for as long as the referent that this adds. What the file raises comes out of the call.
View stream_for(Conversion& conversion, PyObject* file, const Type& stream);

}  // namespace ilk::python
