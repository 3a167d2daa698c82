// The binaries of the process, and which types belong to just one build of a reloadable module. Unless it says
// otherwise, each function needs the lock.
#pragma once

#include <limits>

#include "core/type_state.hpp"

namespace ilk::detail {

/// The generations of one reloadable module.
struct Lineage;

/// The program, a module, or one generation of a reloadable module. Its times are ticks of one counter.
struct Binary {
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

  Lineage* lineage = nullptr;  // Null unless it is reloadable.
  std::uint64_t loaded_at = 0;
  std::uint64_t retired_at = never;  // 0 if its loading failed.

  [[nodiscard]] bool is_retired() const noexcept { return retired_at != never; }
};

/// A binary that is being loaded now. It lasts for ever.
Binary& add_binary(Lineage* lineage);
/// Says where a binary is mapped.
void place_binary(const Binary& binary, std::span<const char> extent);
void retire(Binary& binary) noexcept;
/// When a binary was last retired. Needs no lock.
std::uint64_t last_retirement() noexcept;

/// The binary whose static constructors this thread is running, before anyone can know where it lies. Needs no lock.
extern thread_local constinit const Binary* binary_being_opened;

/// The module that `address` lies in, or else the program.
const Binary& binary_at(const void* address);

/// Notes that `binary` has made `type`. A reloadable one owns it, unless its key names only standard types.
void note_made(const Type& type, const Binary& binary);
/// Notes that `binary` was compiled against `type`. If another module owns it, it is shared from now on.
void note_used(const Type& type, const Binary& binary);
/// Shares all that the objects of a shared class consist of.
void share_parts(const Type& type);

/// The generation that `type` retires with; null if it is shared, or came from no reloadable module.
const Binary* owner_of(const Type& type);
/// Whether a reload has taken it out of service.
bool is_retired(const Type& type);
/// Takes a type that was made at run time out of service.
void retire(const Type& type);

/// Whether the code of `binary` can mean `type`: not if it is another generation's, or was retired before that loaded.
bool is_visible(const Type& type, const Binary& binary);

/// Whether code that was compiled for one of these versions of a type can use the other.
bool same_layout(const Type& a, const Type& b);

}  // namespace ilk::detail
