#include "core/binary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/contents.hpp"
#include "core/immortal.hpp"

namespace ilk::detail {
namespace {

struct Tenure {
  const Binary* maker;
  bool is_shared = false;
};

struct Binaries {
  struct Placed {
    const void* begin;
    const Binary* binary;
  };

  std::uint64_t clock = 0;
  std::map<const void*, Placed> by_end;
  std::unordered_map<const Type*, Tenure> tenures;
};

constinit std::atomic<std::uint64_t> latest_retirement = 0;
constinit const Binary the_program{};
constinit const Binary long_retired{.retired_at = 0};

Tenure* tenure_of(const Type& type) {
  auto& tenures = global<Binaries>().tenures;
  const auto found = tenures.find(&type);
  return found == tenures.end() ? nullptr : &found->second;
}

/// Whether a type consists of built-in, standard and ilk's own types alone, which no rebuild can change.
bool is_standard(const std::type_info& key) {
  static constexpr std::string_view prefixes[] = {"std::", "__gnu_cxx::", "ilk::", "::"};
  static constexpr std::string_view keywords[] = {
      "IlkKey", "void",  "bool", "char",  "short",    "int",     "long",    "signed",   "unsigned", "float",
      "double", "const", "true", "false", "noexcept", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128"};
  const std::string name = demangle(key.name());
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" <>,*&()[]-"));
    const bool is_known = word.empty() || (word[0] >= '0' && word[0] <= '9') ||
                          std::ranges::count(keywords, word) != 0 ||
                          std::ranges::any_of(prefixes, [&](std::string_view each) { return word.starts_with(each); });
    if (!is_known) return false;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return true;
}

/// The declarations that say what an object's bytes mean.
std::vector<const Declaration*> layout_of(const Type& type) {
  std::vector<const Declaration*> layout;
  for (const Declaration& each : contents_of(type).declarations) {
    const bool is_enumerator = each.kind == MemberKind::constant && type.kind() == Kind::enumeration;
    if (each.kind == MemberKind::field || is_enumerator) layout.push_back(&each);
  }
  return layout;
}

/// The types of its elements, its bases and its fields.
std::vector<const Type*> constituents_of(const Type& type) {
  std::vector<const Type*> types;
  for (const PassedType& part : structure_of(type).parts) types.push_back(part.type);
  for (const Base& base : contents_of(type).bases) types.push_back(base.type);
  for (const Declaration* each : layout_of(type)) types.push_back(each->type);
  return types;
}

}  // namespace

thread_local constinit const Binary* binary_being_opened = nullptr;

Binary& add_binary(Lineage* lineage) { return make_immortal<Binary>(lineage, ++global<Binaries>().clock); }

void place_binary(const Binary& binary, std::span<const char> extent) {
  global<Binaries>().by_end.try_emplace(extent.data() + extent.size(), Binaries::Placed{extent.data(), &binary});
}

void retire(Binary& binary) noexcept { latest_retirement = binary.retired_at = ++global<Binaries>().clock; }

std::uint64_t last_retirement() noexcept { return latest_retirement; }

const Binary& binary_at(const void* address) {
  const auto& by_end = global<Binaries>().by_end;
  const auto found = by_end.upper_bound(address);
  if (found != by_end.end() && std::less_equal()(found->second.begin, address)) return *found->second.binary;
  return binary_being_opened ? *binary_being_opened : the_program;
}

void note_made(const Type& type, const Binary& binary) {
  const std::type_info* key = TypeState::of(type).key;
  if (binary.lineage && !(key && is_standard(*key))) global<Binaries>().tenures.emplace(&type, Tenure{&binary});
}

void note_used(const Type& type, const Binary& binary) {
  Tenure* tenure = tenure_of(type);
  if (tenure && tenure->maker->lineage != binary.lineage && !tenure->maker->is_retired() && !binary.is_retired())
    tenure->is_shared = true;
}

void share_parts(const Type& type) {
  std::set<const Type*> seen;
  for (std::vector<const Type*> pending{&type}; !pending.empty();) {
    const Type& next = *pending.back();
    pending.pop_back();
    if (!seen.insert(&next).second) continue;
    note_used(next, the_program);
    std::ranges::copy(constituents_of(next), std::back_inserter(pending));
  }
}

const Binary* owner_of(const Type& type) {
  const Tenure* tenure = tenure_of(type);
  return tenure && !tenure->is_shared ? tenure->maker : nullptr;
}

bool is_retired(const Type& type) {
  const Binary* owner = owner_of(type);
  return owner && owner->is_retired();
}

void retire(const Type& type) { global<Binaries>().tenures.insert_or_assign(&type, Tenure{&long_retired}); }

bool is_visible(const Type& type, const Binary& binary) {
  const Tenure* tenure = tenure_of(type);
  if (!tenure || tenure->maker == &binary) return true;
  if (tenure->maker->lineage == binary.lineage) return tenure->is_shared && tenure->maker->loaded_at < binary.loaded_at;
  return tenure->is_shared || tenure->maker->retired_at > binary.loaded_at;
}

bool same_layout(const Type& a, const Type& b) {
  using Pair = std::pair<const Type*, const Type*>;
  const auto place = [](const Declaration* each) {
    return std::tuple(each->name.text(), each->value, each->first_bit, each->bit_width);
  };
  std::set<Pair> seen;
  for (std::vector<Pair> pending{{&a, &b}}; !pending.empty();) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x == y || !seen.emplace(x, y).second) continue;
    const std::vector<const Type*> mine = constituents_of(*x), theirs = constituents_of(*y);
    if (x->name() != y->name() || x->size() != y->size() || x->align() != y->align() || mine.size() != theirs.size() ||
        !std::ranges::equal(layout_of(*x), layout_of(*y), {}, place, place)) {
      return false;
    }
    for (std::size_t position = 0; position < mine.size(); ++position)
      pending.emplace_back(mine[position], theirs[position]);
  }
  return true;
}

}  // namespace ilk::detail
