#include "streams.hpp"

#include <istream>
#include <ostream>

#include "foreign.hpp"

namespace ilk::python {
namespace {

/// It holds back no output, so nothing is lost if C++ never flushes.
class FileStream : std::streambuf, public std::iostream {
 public:
  using traits_type = std::streambuf::traits_type;
  using int_type = traits_type::int_type;

  explicit FileStream(Value transfer) : std::iostream(this), transfer_(std::move(transfer)) { exceptions(badbit); }

 private:
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    transfer(std::string(text, static_cast<std::size_t>(count)));
    return count;
  }

  int_type overflow(int_type character) override {
    if (character != traits_type::eof()) transfer(std::string(1, traits_type::to_char_type(character)));
    return traits_type::not_eof(character);
  }

  int_type underflow() override {
    input_ = transfer().as<std::string>().value();
    setg(input_.data(), input_.data(), input_.data() + input_.size());
    return input_.empty() ? traits_type::eof() : traits_type::to_int_type(input_[0]);
  }

  template <class... Text>
  Value transfer(Text... text) {
    Result<Value> result = transfer_.invoke(text...);
    if (!result) result.error().rethrow();
    return *std::move(result);
  }

  Value transfer_;
  std::string input_;
};

}  // namespace

bool is_stream(const Type& type) { return type == type_of<std::ostream>() || type == type_of<std::istream>(); }

bool can_be_stream(PyObject* file, const Type& stream) {
  return PyObject_HasAttrString(file, stream == type_of<std::ostream>() ? "write" : "read");
}

View stream_for(Conversion& conversion, PyObject* file, const Type& stream) {
  const bool writes = stream == type_of<std::ostream>();
  const Owned transfer =
      checked(PyObject_CallOneArg(imported("ilk._pointers", writes ? "writer" : "reader").get(), file));
  const PassedType result{writes ? &type_of<void>() : &type_of<std::string>(), Passing::value};
  const auto made = std::make_shared<FileStream>(make_foreign(transfer.get(), result));
  conversion.calls_back = true;
  conversion.referents.push_back(
      Owned::adopt(new_instance(root_class, Value::of(std::shared_ptr<void>(made)).detach()).object()));
  return writes ? View(static_cast<std::ostream&>(*made)) : View(static_cast<std::istream&>(*made));
}

}  // namespace ilk::python
