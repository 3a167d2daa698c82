#include "module/losses.hpp"

#include <algorithm>

namespace ilk::detail {

void Losses::add(Raw failure, const Declaration* field, const Type* type) {
  Error loss = Error::adopt(failure);
  if (!seen_.emplace(loss.kind(), field, type).second || (field && field->metadata->skip)) return;
  errors_.push_back(Error::adopt(within_field(std::move(loss).detach(), "migrate", field)));
}

Raw Losses::as_failure() const {
  constexpr std::size_t most_named = 10;
  std::string message;
  for (const Error& loss : std::span(errors_).first(std::min(errors_.size(), most_named)))
    message.append(message.empty() ? "" : "; ").append(loss.message());
  if (errors_.size() > most_named) message += "; and " + std::to_string(errors_.size() - most_named) + " more";
  return within(fail(errors_[0].kind(), {std::move(message)}), {}, errors_[0].path());
}

}  // namespace ilk::detail
