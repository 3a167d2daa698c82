// Function pointers that carry a context, for C callbacks that have no parameter for one.
#pragma once

namespace ilk::detail {

/// A new address that, called with any signature, runs the function at `target` with the same arguments. It lasts for
/// ever. Null if the system gives no executable memory. Needs the lock.
const void* make_trampoline(const void* target, const void* context);

/// The context of the trampoline that this thread went through last.
const void* trampoline_context() noexcept;

}  // namespace ilk::detail
