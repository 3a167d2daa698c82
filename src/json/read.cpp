// Reading text into a new value, or into one that exists.
#include "hand_over.hpp"
#include "reader.hpp"

namespace ilk::json {
namespace detail {

Value read_from_line(const Type& type, Text text, const ReadOptions& options, std::size_t first_line) {
  const PerThread<Plans> plans;
  plans->refresh();
  return Reader(*plans, text, options, first_line).read_document(type);
}

}  // namespace detail

using detail::checked;

Result<Value> read(const Type& type, Text text, const ReadOptions& options) noexcept {
  return as_result([&]() -> Result<Value> { return detail::read_from_line(type, text, options, 1); });
}

Result<void> read_into(const Handle& target, Text text, const ReadOptions& options) noexcept {
  return as_result([&]() -> Result<void> {
    if (!target.can_set())
      return Error(ErrorKind::read_only, detail::words("this ", target.type().name(), " is read-only"));
    const View whole = checked(whole_object(View(target.raw())));
    const detail::PerThread<detail::Plans> plans;
    plans->refresh();
    const detail::Plan& plan = plans->of(whole.type());
    const Value made = detail::Reader(*plans, text, options, 1).read_document(whole.type());
    if (made.type() != whole.type()) {
      return Error(ErrorKind::wrong_type, detail::words("the text holds a ", made.type().name(),
                                                        ", and the target is a ", whole.type().name()));
    }
    detail::hand_over(plan, made, whole);
    return {};
  });
}

}  // namespace ilk::json
