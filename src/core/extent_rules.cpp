// Which parameter is the length of which buffer. A header does not say, so its names must.
#include <algorithm>
#include <cctype>

#include "core/extent.hpp"

namespace ilk::detail {
namespace {

/// A parameter's name as lower-case words: "nBytes" and "n_bytes" are the same.
class Words {
 public:
  using List = std::initializer_list<std::string_view>;

  explicit Words(std::string_view name) {
    unsigned char previous = '_';
    for (const unsigned char letter : name) {
      if (std::isalpha(letter)) {
        if (!std::isalpha(previous) || (std::isupper(letter) && std::islower(previous))) words_.emplace_back();
        words_.back() += static_cast<char>(std::tolower(letter));
        joined_ += words_.back().back();
      }
      previous = letter;
    }
  }

  [[nodiscard]] bool is_absent() const { return words_.empty(); }
  [[nodiscard]] bool is_single() const { return words_.size() == 1; }
  [[nodiscard]] bool is(List names) const { return std::ranges::count(names, joined_) != 0; }
  [[nodiscard]] bool has(List words) const { return std::ranges::find_first_of(words_, words) != words_.end(); }
  [[nodiscard]] bool ends_with(List endings) const {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return joined_.ends_with(ending); });
  }
  [[nodiscard]] bool is_plural() const { return ends_with({"s"}) && !ends_with({"ss", "us", "pos"}); }
  [[nodiscard]] bool is_count_of(const Words& other) const {
    return !other.is_absent() && joined_ == "n" + other.joined_;
  }
  [[nodiscard]] bool mentions(const Words& other) const {
    return other.joined_.size() < 3 ? has({other.joined_}) : joined_.find(other.joined_) != std::string::npos;
  }

 private:
  std::vector<std::string> words_;
  std::string joined_;
};

class ExtentFinder {
 public:
  explicit ExtentFinder(const Overload& overload) : parameters_(overload.parameters) {
    for (const Parameter& parameter : parameters_) names_.emplace_back(parameter.name);
  }

  /// The surest rules come first, and a buffer that has a bound is left alone by later ones.
  std::vector<Extent> find() && {
    std::vector<std::size_t> open;
    for (std::size_t bound = 0; bound < parameters_.size(); ++bound) {
      if (const auto& noted = parameters_[bound].metadata->length_of; !noted.empty()) {
        add_noted(bound, noted);
      } else if (is_end_of_previous(bound)) {
        add(bound - 1, bound, Extent::Form::end);
      } else if (is_count(bound) && !add_mentioned(bound)) {
        open.push_back(bound);
      }
    }
    std::erase_if(open, [&](std::size_t bound) { return add_run(bound, -1); });
    for (const std::size_t bound : open) add_run(bound, +1);
    for (const Extent& extent : std::vector(found_)) add_parallel_array(extent);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_pointer(std::size_t position) const {
    return position < parameters_.size() && is_raw_pointer(parameters_[position]);
  }
  [[nodiscard]] const Type& target(std::size_t position) const { return target_type(*parameters_[position].type); }
  [[nodiscard]] bool is_c_string(std::size_t position) const {
    return parameters_[position].type->kind() == Kind::string;
  }
  [[nodiscard]] bool is_bounded(std::size_t buffer) const {
    return std::ranges::count(found_, buffer, &Extent::buffer) != 0;
  }

  [[nodiscard]] bool is_size_t(std::size_t position) const {
    return *parameters_[position].type == type_of<std::size_t>();
  }

  /// An integer, or the address of one, that is named as lengths are.
  [[nodiscard]] bool is_count(std::size_t position) const {
    const Words& name = names_[position];
    const Type& type = is_pointer(position) ? target(position) : *parameters_[position].type;
    if (!is_integer(type.kind()) || type.size() == 1) return false;
    if (name.ends_with({"len", "length", "size", "sz", "count", "cnt", "bytes", "capacity"}) ||
        name.has({"n", "nb", "num", "number", "len", "length", "size", "count", "cap", "argc", "nmemb", "nitems"}))
      return true;
    if (position == 0 || !is_pointer(position - 1) || is_pointer(position)) return false;
    if (name.is_count_of(names_[position - 1])) return true;
    const bool is_something_else =
        name.has({"offset", "off", "index", "idx", "i", "pos", "position", "start", "stride", "seed", "id", "key",
                  "tag", "flags", "value", "hash", "align", "alignment"});
    const bool is_plain_data = !is_c_string(position - 1) && !is_class(target(position - 1));
    return is_size_t(position) && (name.is_absent() || (is_plain_data && !is_something_else));
  }

  [[nodiscard]] bool is_end_of_previous(std::size_t position) const {
    if (!is_pointer(position) || position == 0 || parameters_[position].type != parameters_[position - 1].type)
      return false;
    const Words& first = names_[position - 1];
    return names_[position].ends_with({"end"}) && (first.ends_with({"begin"}) || names_[position].mentions(first));
  }

  /// Whether a count beside this pointer is about it. A label or a handle often stands beside some other number.
  [[nodiscard]] bool may_be_buffer(std::size_t buffer, std::size_t bound) const {
    if (!is_pointer(buffer) || is_bounded(buffer) || (is_count(buffer) && !names_[buffer].is_plural())) return false;
    const Words &name = names_[buffer], &count = names_[bound];
    if (is_c_string(buffer)) {
      if (count.ends_with({"len", "length", "bytes"})) return !count.has({"max", "min"});
      if (name.ends_with({"name", "label", "title", "path", "file", "id", "format", "fmt"})) return false;
      return is_size_t(bound) || (count.is_single() && !count.is({"count", "num", "number"})) ||
             name.ends_with({"data", "buf", "buffer", "bytes"});
    }
    const Type& element = target(buffer);
    if (!is_class(element)) return true;
    return element.size() != 0 && !element.is_polymorphic() && (element.is_copyable() || name.is_plural());
  }

  void add(std::size_t buffer, std::size_t bound, Extent::Form form = Extent::Form::count) {
    const bool is_item_size = form == Extent::Form::count && target(buffer).kind() == Kind::none &&
                              bound + 1 < parameters_.size() && names_[bound].ends_with({"size"}) &&
                              names_[bound + 1].is({"n", "count", "nmemb", "nitems"}) && is_count(bound + 1);
    found_.push_back({static_cast<std::uint8_t>(buffer), static_cast<std::uint8_t>(bound),
                      is_item_size && parameters_[bound].metadata->length_of.empty() ? Extent::Form::product : form});
  }

  void add_noted(std::size_t bound, const std::vector<std::string_view>& buffers) {
    for (std::size_t buffer = 0; buffer < parameters_.size(); ++buffer) {
      if (is_pointer(buffer) && !names_[buffer].is_absent() &&
          std::ranges::count(buffers, parameters_[buffer].name) != 0)
        add(buffer, bound);
    }
  }

  /// As `values_count` does for `values`. The nearest name before it wins, and then the nearest after.
  bool add_mentioned(std::size_t bound) {
    const auto try_add = [&](std::size_t buffer) {
      const bool is_meant = is_pointer(buffer) && !is_bounded(buffer) && names_[bound].mentions(names_[buffer]) &&
                            (is_c_string(buffer) || may_be_buffer(buffer, bound));
      if (is_meant) add(buffer, bound);
      return is_meant;
    };
    for (std::size_t buffer = bound; buffer-- > 0;) {
      if (try_add(buffer)) return true;
    }
    for (std::size_t buffer = bound + 1; buffer < parameters_.size(); ++buffer) {
      if (try_add(buffer)) return true;
    }
    return false;
  }

  /// The neighbour on one side, and those beyond it that point to the same type, as in `dot(a, b, n)`.
  bool add_run(std::size_t bound, int direction) {
    const auto step = static_cast<std::size_t>(direction);
    const std::size_t first = bound + step;
    const bool is_label = direction > 0 && is_pointer(first) && is_c_string(first) &&
                          !names_[bound].ends_with({"len", "length", "bytes"});
    if (is_label || (direction > 0 && is_pointer(bound))) return false;
    std::size_t buffer = first;
    for (; may_be_buffer(buffer, bound) && target(buffer) == target(first); buffer += step) {
      if (buffer != first && is_c_string(buffer)) break;
      add(buffer, bound);
    }
    return buffer != first;
  }

  /// One result for each element, as in `measure(const Range* ranges, int n, uint64_t* sizes)`.
  void add_parallel_array(const Extent& extent) {
    const std::size_t next = extent.bound + 1u;
    const bool counts_items = extent.form == Extent::Form::count && target(extent.buffer).size() > 1;
    if (counts_items && may_be_buffer(next, extent.bound) && !is_c_string(next) && names_[next].is_plural())
      add(next, extent.bound);
  }

  const std::vector<Parameter>& parameters_;
  std::vector<Words> names_;
  std::vector<Extent> found_;
};

}  // namespace

std::vector<Extent> extents_of(const Overload& overload) {
  if (std::ranges::none_of(overload.parameters, is_raw_pointer)) return {};
  return ExtentFinder(overload).find();
}

}  // namespace ilk::detail
