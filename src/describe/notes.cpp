#include "describe/notes.hpp"

#include <algorithm>

namespace ilk::detail {

View typed_value(const Record& record) {
  const Type& type = resolve(record.use());
  return View(Raw::of(type, type.is_scalar() ? Raw::immediate : Raw::read_only, record.value));
}

void write_note(const Record& record, Metadata& metadata) {
  switch (record.kind()) {
    case ILK_NOTE_DOC:
      metadata.doc = record.text();
      break;
    case ILK_NOTE_RENAME:
      metadata.rename = record.text();
      break;
    case ILK_NOTE_FORMER_NAME:
      if (std::ranges::count(metadata.former_names, record.text()) == 0) metadata.former_names.push_back(record.text());
      break;
    case ILK_NOTE_SKIP:
      metadata.skip = true;
      break;
    case ILK_NOTE_SKIP_HIDDEN:
      metadata.skip_hidden = true;
      break;
    case ILK_NOTE_BORROWED:
      metadata.borrowed = true;
      break;
    case ILK_NOTE_REQUIRED:
      metadata.required = true;
      break;
    case ILK_NOTE_OMIT_EMPTY:
      metadata.omit_empty = true;
      break;
    case ILK_NOTE_READ_ONLY:
      metadata.read_only = true;
      break;
    case ILK_NOTE_MINIMUM:
      metadata.minimum = typed_value(record);
      break;
    case ILK_NOTE_MAXIMUM:
      metadata.maximum = typed_value(record);
      break;
    case ILK_NOTE_ADOPTS:
      metadata.adopts = true;
      break;
    case ILK_NOTE_LENGTH_OF:
      metadata.length_of.push_back(record.text());
      break;
    case ILK_NOTE_OWNED:
      metadata.owned = true;
      break;
    default:
      break;
  }
}

}  // namespace ilk::detail
