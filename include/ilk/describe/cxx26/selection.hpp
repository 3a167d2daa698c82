// Which declarations a user asked for.
#pragma once

#include <span>

#include <ilk/describe/cxx26/names.hpp>

namespace ilk::detail::cxx26 {

/// The lists of a Selection, as ModuleBuilder::reflect documents them.
struct Filter {
  std::span<const std::string_view> headers, folders, namespaces, excluded;
  Elements spellings = {};  // One class for each ILK_USING.
  bool is_retried = false;  // Whether what does not compile will be left out of another attempt.

  /// This runs on every declaration in the program, where the built-ins are several times quicker than string_view.
  consteval bool has_file_of(info declaration) const {
    if (headers.empty() && folders.empty()) return true;
    const char* file = source_location_of(declaration).file_name();
    for (const std::string_view& header : headers) {
      if (__builtin_strncmp(file, header.data(), header.size()) == 0 && file[header.size()] == '\0') return true;
    }
    for (const std::string_view& folder : folders) {
      if (__builtin_strncmp(file, folder.data(), folder.size()) != 0) continue;
      if (file[folder.size()] == '/' || folder.ends_with('/')) return true;
    }
    return false;
  }

  /// Whether the declarations directly in this namespace are wanted.
  consteval bool has_namespace(info scope) const {
    if (namespaces.empty()) return true;
    if (scope == global_namespace) return false;
    return (!is_anonymous(scope) && lists(namespaces, qualified_name(scope))) || has_namespace(parent_of(scope));
  }

  /// Whether this namespace, or one inside it, was asked for by name.
  consteval bool leads_to_namespace(info scope) const {
    for (const std::string_view& wanted : namespaces) {
      if ((std::string(wanted) + "::").starts_with(qualified_name(scope) + "::")) return true;
    }
    return false;
  }

  consteval bool excludes(info subject, info member) const {
    if (excluded.empty() || is_base(member)) return false;
    // Putting a qualified name together is slow, so the last part is compared first.
    const std::string name = own_name(member);
    for (const std::string_view& entry : excluded) {
      if (!entry.ends_with(name)) continue;
      if (entry == full_name(subject, member)) return true;
      if (is_type_alias(subject) && entry == full_name(dealias(subject), member)) return true;
    }
    return false;
  }

  static consteval bool lists(std::span<const std::string_view> list, std::string_view name) {
    for (const std::string_view& entry : list) {
      if (entry == name) return true;
    }
    return false;
  }
};

template <class Selection>
consteval Filter make_filter() {
  Filter filter;
  if constexpr (requires { Selection::headers; }) filter.headers = Selection::headers;
  if constexpr (requires { Selection::folders; }) filter.folders = Selection::folders;
  if constexpr (requires { Selection::namespaces; }) filter.namespaces = Selection::namespaces;
  if constexpr (requires { Selection::excluded; }) filter.excluded = Selection::excluded;
  filter.is_retried = requires { Selection::omissions; };
  if constexpr (std::is_class_v<Selection>) {
    std::vector<info> spellings;
    for (const info member : members_of(dealias(^^Selection), meta::access_context::unprivileged())) {
      if (has_identifier(member) && identifier_of(member).starts_with("IlkUsing")) spellings.push_back(member);
    }
    filter.spellings = keep_list(elements(spellings));
  }
  return filter;
}

template <class Selection>
constexpr Filter filter_of = make_filter<Selection>();

/// A namespace that by convention is no part of a library's interface.
consteval bool is_private_namespace(info scope) {
  if (!has_identifier(scope)) return false;
  const std::string_view name = identifier_of(scope);
  return name == "detail" || name == "impl" || name == "internal";
}

/// A namespace, function or variable of the compiler's or of ilk's. The compiler declares some of its own as if they
/// were in the header that first needs them.
consteval bool is_reserved(info entity) {
  if (is_type(entity) || !has_identifier(entity)) return false;
  const char* name = identifier_of(entity).data();
  return entity == ^^std || entity == ^^ilk || (name[0] == '_' && (name[1] == '_' || name[1] == 'Z' || name[1] == 'U'));
}

}  // namespace ilk::detail::cxx26
