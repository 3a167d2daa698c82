// Reading the records of notes.
#pragma once

#include <ilk/core/metadata.hpp>

#include "describe/recording.hpp"

namespace ilk::detail {

/// The value of a note that has one.
View typed_value(const Record& record);

/// Sets the member of `metadata` that the note is for, if it has one of its own.
void write_note(const Record& record, Metadata& metadata);

}  // namespace ilk::detail
