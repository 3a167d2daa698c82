#include <cxxabi.h>

#include <array>

#include "core/failure.hpp"
#include "core/heap.hpp"
#include "core/type_state.hpp"

namespace ilk {
namespace detail {
namespace {

/// The one error that needs no memory. It has no payload.
struct OutOfMemory : Object {
  constexpr OutOfMemory() : Object(&builtin_types[builtin_error], immortal) {}
};
constinit const OutOfMemory out_of_memory;

struct Relayed : Exception {
  using Exception::Exception;
};

const ErrorState* state_of(const Object& error) {
  return &error == &out_of_memory ? nullptr : static_cast<const ErrorState*>(Heap::payload(error));
}

template <class Make>
[[gnu::always_inline]] inline Raw make_failure(Make make) noexcept {
  try {
    Blank blank(builtin_types[builtin_error]);
    ::new (blank.storage()) ErrorState(make());
    return {Raw::counted, blank.finish().payload};
  } catch (const std::bad_alloc&) {
    return {Raw::counted, reinterpret_cast<IlkWord>(Heap::payload(out_of_memory))};
  }
}

Error error_with(const Object& object) {
  object.retain();
  return Error::adopt({Raw::counted, reinterpret_cast<IlkWord>(Heap::payload(object))});
}

ErrorState state_of_current_exception() {
  std::vector<Piece> message;
  const std::type_info* type = abi::__cxa_current_exception_type();
  message.emplace_back([type] { return type ? demangle(type->name()) : "a foreign exception"; });
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& exception) {
    const auto* ours = dynamic_cast<const Exception*>(&exception);
    if (ours && ours->error().kind() == ErrorKind::out_of_memory) throw std::bad_alloc();
    message.emplace_back(": " + std::string(exception.what()));
  } catch (...) {
    message.emplace_back(" was thrown");
  }
  return {ErrorKind::exception, std::move(message), {}, std::current_exception()};
}

}  // namespace

std::string Piece::text() const {
  struct Write {
    std::string operator()(const char* literal) const { return literal; }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(const Ref<const Type>& type) const { return std::string(type->name()); }
    std::string operator()(const std::function<std::string()>& write) const { return write(); }
  };
  return std::visit(Write{}, content_);
}

Raw fail(ErrorKind kind, Pieces message) noexcept {
  return make_failure([&] { return ErrorState{kind, message}; });
}

Raw fail_to_find(ErrorKind kind, const Type& type, std::string_view name,
                 std::string (*explain)(const Type&, std::string_view)) noexcept {
  return make_failure([&] { return ErrorState{kind, {}, std::string(name), {}, type, name.size(), explain}; });
}

Raw within(Raw failure, Pieces context, std::string_view path) noexcept {
  Error cause = Error::adopt(failure);
  const ErrorState* inner = state_of(cause.object());
  if (!inner) return std::move(cause).detach();
  return make_failure([&] {
    ErrorState state = *inner;
    state.message.insert(state.message.begin(), context);
    const bool dotted = !path.empty() && !state.path.empty() && !state.path.starts_with('[');
    state.path = std::string(path) + (dotted ? "." : "") + state.path;
    return state;
  });
}

void throw_error(const Object* error) { throw Exception(error_with(*error)); }
void relay(Error error) { throw Relayed(std::move(error)); }

}  // namespace detail

std::string_view to_string(ErrorKind kind) noexcept {
  static constexpr std::array names{"no_such_type",
                                    "no_such_member",
                                    "no_such_key",
                                    "ambiguous",
                                    "wrong_type",
                                    "wrong_receiver",
                                    "wrong_arguments",
                                    "no_matching_overload",
                                    "out_of_range",
                                    "read_only",
                                    "null_value",
                                    "lifetime",
                                    "unsupported",
                                    "syntax",
                                    "exception",
                                    "bad_module",
                                    "out_of_memory",
                                    "io",
                                    "busy",
                                    "constraint"};
  static_assert(names.size() == static_cast<std::size_t>(ErrorKind::constraint) + 1);
  return names[static_cast<std::size_t>(kind)];
}

Error::Error(ErrorKind kind, std::string message) noexcept
    : Error(detail::make_failure([&] { return detail::ErrorState{kind, {std::move(message)}}; }).object()) {}

Error Error::from_current_exception() noexcept {
  if (const std::type_info* type = abi::__cxa_current_exception_type(); type && *type == typeid(detail::Relayed)) {
    try {
      throw;
    } catch (const detail::Relayed& relayed) {
      return relayed.error();
    }
  }
  return adopt(detail::make_failure(detail::state_of_current_exception));
}

ErrorKind Error::kind() const noexcept {
  const detail::ErrorState* state = detail::state_of(*object_);
  return state ? state->kind : ErrorKind::out_of_memory;
}

std::string_view Error::path() const noexcept {
  const detail::ErrorState* state = detail::state_of(*object_);
  return state ? std::string_view(state->path) : std::string_view();
}

std::string Error::message() const {
  const detail::ErrorState* state = detail::state_of(*object_);
  if (!state) return "out of memory";
  std::string message;
  for (const detail::Piece& piece : state->message) message += piece.text();
  if (state->explain) message += state->explain(*state->searched, path().substr(path().size() - state->name_size));
  return message;
}

Error Error::within(std::string_view context, std::string_view path) const noexcept {
  return adopt(detail::guarded([&] {
    const detail::Piece before(context);
    return detail::within(Error(*this).detach(), {before}, path);
  }));
}

void Error::rethrow() const {
  const detail::ErrorState* state = detail::state_of(*object_);
  if (!state) throw std::bad_alloc();
  if (state->exception) std::rethrow_exception(state->exception);
  throw Exception(*this);
}

Exception::Exception(Error error) : error_(std::move(error)), message_(error_.message()) {}
Exception::~Exception() = default;

}  // namespace ilk
