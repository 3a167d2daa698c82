// What `ilk build` adds to a Selection: the share of the declarations that one source describes, and those that an
// earlier attempt could not compile or link.
#pragma once

#include <ilk/describe/cxx26/obstacles.hpp>

namespace ilk::detail::cxx26 {

/// Numbers one declaration, the same in every attempt: a hash of its subject above its place in the subject's lists.
/// The compiler prints it in the trace of an error, and the tool blames the innermost parameter called `ticket`.
using Ticket = std::uint64_t;

inline constexpr unsigned place_bits = 24;
inline constexpr Ticket type_place = 1 << (place_bits - 1);  // Where the places of `types` begin.

consteval Ticket hash_subject(info subject) {
  Ticket hash = 0;
  const std::string name = subject == global_namespace ? "" : type_name(subject);
  for (const char* next = name.c_str(); *next; ++next)
    hash = (hash ^ static_cast<unsigned char>(*next)) * 0x100000001b3;
  return (hash * 0x9e3779b97f4a7c15) >> place_bits << place_bits;
}

/// A declaration to leave out, known by its ticket, or by a qualified name that takes in every overload.
struct Omission {
  Ticket ticket;
  std::string_view name;
  const char* reason;
};

template <class Selection>
concept Retried = requires { Selection::omissions; };

template <class Selection, info subject>
constexpr Ticket first_ticket = 0;
template <Retried Selection, info subject>
constexpr Ticket first_ticket<Selection, subject> = hash_subject(subject);

/// Why an earlier attempt rules this declaration out, or null.
template <class Selection>
consteval const char* omission([[maybe_unused]] info subject, [[maybe_unused]] info member,
                               [[maybe_unused]] Ticket ticket) {
  if constexpr (Retried<Selection>) {
    for (const Omission& omitted : Selection::omissions) {
      if (omitted.name.empty() ? omitted.ticket == ticket
                               : Filter{{}, {}, {}, {&omitted.name, 1}}.excludes(subject, member)) {
        return omitted.reason;
      }
    }
  }
  return nullptr;
}

/// As `obstacle`, which is not asked about an omission, since asking may be what failed.
template <class Selection>
consteval const char* reason_to_skip(info subject, info member, Ticket ticket) {
  const char* reason = omission<Selection>(subject, member, ticket);
  return reason ? reason : obstacle(filter_of<Selection>, subject, member);
}

/// Whether a field or a base is among the omitted `members`, so that the description lacks some of the state.
template <class Selection>
consteval bool omits_state([[maybe_unused]] info subject, [[maybe_unused]] Elements members,
                           [[maybe_unused]] Ticket ticket) {
  if constexpr (Retried<Selection>) {
    if (Selection::omissions.size() == 0) return false;
    for (const info member : members) {
      if ((is_nonstatic_data_member(member) || is_base(member)) && omission<Selection>(subject, member, ticket)) {
        return true;
      }
      ++ticket;
    }
  }
  return false;
}

/// Whether the one at `place`, of `count` that `subject` declares, is this source's to describe. Source number `share`
/// of `shares` takes one stretch of each namespace, so that linking the sources in order keeps the declarations' order.
template <class Selection>
consteval bool is_in_share([[maybe_unused]] info subject, [[maybe_unused]] std::size_t place,
                           [[maybe_unused]] std::size_t count) {
  if constexpr (requires { Selection::shares; }) {
    return !is_namespace(subject) || place * Selection::shares / count == Selection::share;
  } else {
    return true;
  }
}

}  // namespace ilk::detail::cxx26
