// The model's own objects: methods, what wraps them, and slots. And how a method is run.
#pragma once

#include <ilk/classes/class.hpp>

#include "core/function.hpp"

namespace ilk::detail {

// The payloads. That of a method is a MethodBody*, and that of a class method or a static method is the method.

struct PropertyState {
  Value getter;  // Each is a method, or void.
  Value setter;
  Value deleter;
};

struct BoundMethodState {
  Value method;
  Value self;
  Ref<const Type> owner;
};

struct SlotState {
  SlotState(const Slot& slot, std::size_t at, std::size_t its_part)
      : text(slot.name), name(text), type(slot.type), offset(at), part(its_part) {}
  SlotState(const SlotState&) = delete;
  SlotState& operator=(const SlotState&) = delete;

  std::string text;
  Name name;
  Ref<const Type> type;  // Null if it is boxed.
  std::size_t offset;
  std::size_t part;  // Its position in the layout.
};

template <class Payload>
Payload& payload_of(const Handle& value) noexcept {
  return *static_cast<Payload*>(value.address());
}

inline MethodBody& body_of(const Handle& method) noexcept { return *payload_of<MethodBody*>(method); }

Value make_slot(const Slot& slot, std::size_t offset, std::size_t part);

/// `owner` is the class that `method` was found in.
Raw make_bound_method(const Value& method, Raw self, const Type& owner);

/// Names the methods in `value` after their place, unless they have names. Needs the lock.
void name_methods(const Value& value, std::string_view class_name, std::string_view name);

/// Stands for no object.
inline constexpr Raw absent{0, 0};
inline bool is_absent(Raw object) noexcept { return object.tag == 0; }

/// One running method or hook. Frames count the depth, and let a method run with no reference taken: if it is destroyed
/// meanwhile, its frame ends its body afterwards.
class Frame {
 public:
  [[gnu::always_inline]] explicit Frame(MethodBody* body = nullptr) noexcept
      : caller_(innermost), body_(body), depth_(caller_ ? caller_->depth_ + 1 : 1) {
    innermost = this;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  [[gnu::always_inline]] ~Frame() {
    innermost = caller_;
    if (owns_body_) [[unlikely]]
      body_->destroy(body_);
  }

  [[nodiscard]] bool is_too_deep() const noexcept { return depth_ > max_method_depth; }
  [[gnu::cold]] static Raw fail_too_deep() noexcept;

  /// Destroys `body` now, or when this thread is done with it.
  static void end(MethodBody* body) noexcept;
  /// The name of the method that is running, for messages.
  static std::string running();

 private:
  [[gnu::tls_model("initial-exec")]] static thread_local constinit Frame* innermost;

  Frame* caller_;
  MethodBody* body_;
  int depth_;
  bool owns_body_ = false;
};

/// The exception being handled as a failure. That of `Result::value` gives its own error.
[[gnu::cold]] Raw fail_in_method() noexcept;

/// Calls a body with its arguments split as it wants them.
[[gnu::always_inline]] inline Raw run_body(MethodBody& body, Raw first, const Type* owner,
                                           const Arguments& rest) noexcept {
  const Frame frame(&body);
  if (frame.is_too_deep()) [[unlikely]]
    return Frame::fail_too_deep();
  try {
    return body.call(body, first, owner, rest);
  } catch (...) {
    return fail_in_method();
  }
}

Raw regroup_and_run(MethodBody& body, Raw first, const Type* owner, const Arguments& rest) noexcept;

/// Calls a method with `first`, unless that is absent, and then `rest`.
[[gnu::always_inline]] inline Raw run_method(MethodBody& body, Raw first, const Type* owner,
                                             const Arguments& rest) noexcept {
  if (body.takes_first && !is_absent(first)) [[likely]]
    return run_body(body, first, owner, rest);
  return regroup_and_run(body, first, owner, rest);
}

/// Gives `use` the arguments `first` and then `rest`.
template <class Use>
Raw with_first(Raw first, const Arguments& rest, Use use) {
  std::vector<View> values{View(first)};
  values.insert(values.end(), rest.values.begin(), rest.values.end());
  return use(Arguments{values, rest.names});
}

/// The same failure, or `done` in place of a result that nobody wants.
[[gnu::always_inline]] inline Raw discard(Raw result) noexcept {
  if (result.failed()) [[unlikely]]
    return result;
  if (result.tag & Raw::counted) result.object()->release();
  return done();
}

}  // namespace ilk::detail
