// The one file with machine code in it. A page of it is written whole, and is never writable once it can run.
#include "core/trampoline.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace ilk::detail {
namespace {

struct Destination {
  const void* target;
  const void* context;
};

/// Its distance from the thread pointer is the same in every thread.
[[gnu::tls_model("initial-exec")]] thread_local constinit const Destination* volatile entered = nullptr;

#ifdef __x86_64__

/// Uses only r11, which carries no argument, and leaves no frame for an exception to pass through.
struct [[gnu::packed]] Trampoline {
  std::uint8_t mark_as_entry[4] = {0xf3, 0x0f, 0x1e, 0xfa};  // endbr64
  std::uint8_t load[2] = {0x49, 0xbb};                       // movabs $destination, %r11
  const Destination* destination = nullptr;
  std::uint8_t store[5] = {0x64, 0x4c, 0x89, 0x1c, 0x25};  // mov %r11, %fs:entered_offset
  std::int32_t entered_offset = 0;
  std::uint8_t jump[3] = {0x41, 0xff, 0x23};  // jmp *(%r11)
  std::uint8_t padding[6] = {};
};

struct TrampolinePage {
  static constexpr std::size_t capacity = 4096 / sizeof(Trampoline);

  Trampoline code[capacity];
  Destination destinations[capacity];
  std::size_t used;
};

TrampolinePage* map_trampolines() {
  void* memory = mmap(nullptr, sizeof(TrampolinePage), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  auto* page = ::new (memory) TrampolinePage{};
  // Volatile, or GCC narrows the load of the offset to 32 bits, which the assembler refuses.
  const volatile std::intptr_t offset =
      reinterpret_cast<std::intptr_t>(&entered) - reinterpret_cast<std::intptr_t>(__builtin_thread_pointer());
  for (std::size_t index = 0; index < TrampolinePage::capacity; ++index) {
    page->code[index].destination = &page->destinations[index];
    page->code[index].entered_offset = static_cast<std::int32_t>(offset);
  }
  if (mprotect(memory, sizeof page->code, PROT_READ | PROT_EXEC) == 0) return page;
  munmap(memory, sizeof(TrampolinePage));
  return nullptr;
}

#endif

}  // namespace

const void* make_trampoline([[maybe_unused]] const void* target, [[maybe_unused]] const void* context) {
#ifdef __x86_64__
  static constinit TrampolinePage* page = nullptr;
  if (!page || page->used == TrampolinePage::capacity) page = map_trampolines();
  if (!page) return nullptr;
  page->destinations[page->used] = {target, context};
  return &page->code[page->used++];
#else
  return nullptr;
#endif
}

const void* trampoline_context() noexcept { return entered->context; }

}  // namespace ilk::detail
