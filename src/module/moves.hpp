// Where the parts of a migrated value went, so that raw pointers and views into it can follow them.
#pragma once

#include <unordered_map>

#include "reflect/plan.hpp"

namespace ilk::detail {

inline bool is_borrowed_data(const Type& type) { return type.is_borrowing() && type.kind() != Kind::func; }

/// The standard classes that have no description, and are raw pointers in all but name.
bool is_disguised_pointer(const Type& type);

/// Where a raw pointer, a C string or a view points; 0 if to nothing.
IlkWord borrowed_address(Raw place);

/// The address of the one `part` of `whole`, which may be all of it; 0 if there is no such one. A void part is the
/// start.
IlkWord part_of(Raw whole, const Type& part);

class Moves {
 public:
  /// Only the sorted addresses in `borrowed` are followed.
  Moves(Plans& plans, const std::vector<IlkWord>& borrowed) : plans_(plans), borrowed_(borrowed) {}

  /// Remembers where the bytes of `source` went. A target with no address says that they went to no known place.
  void note(Raw target, Raw source) { note_bytes(target, source, source.type().size()); }
  /// The same for all that `source` holds elsewhere, after one call has copied or converted the whole of it.
  void note_contents(Raw target, Raw source);

  /// Makes `target` mean in the new value what `source` does in the old. False if that points outside the value.
  /// Throws a failure if the new place is not known.
  [[nodiscard]] bool point_anew(Raw target, Raw source) const;

 private:
  struct Move {
    Raw target;
    Raw source;
  };

  void note_bytes(Raw target, Raw source, std::size_t size);
  void note_whole(Raw target, Raw source);
  void note_elements(Raw target, Raw source);
  void note_entries(Raw target, Raw source);

  Plans& plans_;
  const std::vector<IlkWord>& borrowed_;
  std::unordered_map<IlkWord, std::vector<Move>> moves_;  // By the address that a raw pointer holds.
};

}  // namespace ilk::detail
