// describe.
#include <algorithm>
#include <charconv>
#include <unordered_set>

#include <ilk/core/utf8.hpp>

#include "reflect/plan.hpp"

namespace ilk {
namespace detail {
namespace {

std::string address_text(IlkWord address) {
  if (address == 0) return "null";
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), address, 16).ptr);
}

/// The length of the printable UTF-8 character that `text` begins with, or 0.
std::size_t printable_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  return first < 0x20 || first == 0x7f ? 0 : utf8_character_length(text);
}

std::string_view unit_suffix(const Type& type) {
  if (!has_shape(type, ILK_SHAPE_DURATION)) return {};
  const TimeUnit unit = type.time_unit().value();
  if (unit.denominator == 1)
    return unit.numerator == 1 ? "s" : unit.numerator == 60 ? "min" : unit.numerator == 3600 ? "h" : "";
  if (unit.numerator != 1) return {};
  return unit.denominator == 1'000           ? "ms"
         : unit.denominator == 1'000'000     ? "us"
         : unit.denominator == 1'000'000'000 ? "ns"
                                             : "";
}

/// Writes from a stack of what is still to come, so the parts of a value are pushed last first.
class Describer {
 public:
  explicit Describer(const DescribeOptions& options) : options_(options) {}

  std::string describe(Raw place) && {
    if (place.type().kind() == Kind::string) {
      // The caller vouches for a view that it passes itself.
      options_.for_debugging ? write_text(place) : write(text_at(place));
    } else {
      tasks_.push_back({.action = Task::enter, .place = place});
    }
    while (!tasks_.empty() && !is_full()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      run(task);
    }
    if (is_full()) cut_off();
    return std::move(text_);
  }

 private:
  struct Task {
    enum Action : std::uint8_t { write, show, enter, leave } action;
    Raw place = {};
    std::size_t depth = 0;
    std::string_view text = {};
  };

  [[nodiscard]] bool is_full() const { return text_.size() > options_.max_length; }

  void write(std::string_view text) {
    if (is_full()) return;
    const std::size_t room = options_.max_length - text_.size();
    text_ += text.size() > room ? text.substr(0, room + 1) : text;
  }

  void cut_off() {
    std::size_t length = options_.max_length;
    while (length > 0 && (text_[length] & 0xc0) == 0x80) --length;
    text_.replace(length, std::string::npos, "...");
  }

  void run(const Task& task) {
    depth_ = task.depth;
    if (task.action == Task::write) return write(task.text);
    if (task.action == Task::leave) return static_cast<void>(entered_.erase(referent_of(task.place)));
    if (task.action == Task::enter || shares_elements(task.place.type())) {
      if (!entered_.insert(referent_of(task.place)).second) return write("<cycle>");
      tasks_.push_back({Task::leave, task.place});
    }
    show(task.place);
  }

  void show(Raw place) {
    const Type& type = place.type();
    if (const auto slot = slots_of(type).describe; slot && !has_elements(type) && type.kind() != Kind::string) {
      const Value text = Value::adopt(checked(call_slot(slot, place, options_.for_debugging)));
      return write(text_at(place_of(text.raw())));
    }
    switch (const TypePlan& plan = plans_.of(type); plan.form) {
      case Form::text:
        return write_text(place);
      case Form::pointer:
        return show_pointer(place);
      case Form::sequence:
      case Form::keyed:
        return show_container(place);
      case Form::choice:
      case Form::interface: {
        const Raw content = plan.form == Form::choice ? content_of(place) : subject_of(place);
        if (View(content).is_void()) return write("null");
        return tasks_.push_back({plan.form == Form::choice ? Task::show : Task::enter, content, depth_});
      }
      case Form::record:
      case Form::sealed:
        return show_fields(plan, place);
      case Form::identity:
        return write_tag(type, place.payload);
      case Form::function:
        return View(place).is_null() ? write("null") : write_tag(type, place.payload);
      default:
        return write_typed(type, leaf_text(plan.form, place));
    }
  }

  static std::string leaf_text(Form form, Raw place) {
    const Type& type = place.type();
    if (form == Form::view) {
      const Referent viewed = viewed_by(place);
      return "<" + std::to_string(viewed.length) + " at " + address_text(viewed.address) + ">";
    }
    if (form == Form::weak) return address_text(word(target_of(place)));
    if (type.kind() == Kind::none) return "void";
    if (type.kind() == Kind::boolean) return load_scalar(place) ? "true" : "false";
    if (type.kind() == Kind::enumeration) return enum_text(place);
    if (is_number(type.kind())) return text_of_number(place).append(unit_suffix(type));
    if (!is_complex(type.kind())) return address_text(load<IlkWord>(bytes_of(place)));
    const Type& part = form == Form::float32 ? type_of<float>() : type_of<double>();
    const std::string imaginary = text_of_number(Raw::of(part, 0, place.payload + part.size()));
    return text_of_number(Raw::of(part, 0, place.payload)) + (imaginary[0] == '-' ? "" : "+") + imaginary + "i";
  }

  static std::string enum_text(Raw place) {
    const IlkWord bits = load_scalar(place);
    for (const Enumerator& enumerator : place.type().enumerators()) {
      if (wrapped(static_cast<IlkWord>(enumerator.value), place.type()).payload == bits)
        return std::string(enumerator.name);
    }
    return text_of_number(Raw::of(*place.type().elem(), Raw::immediate, bits));
  }

  void write_typed(const Type& type, std::string_view text) {
    if (!options_.for_debugging || type.kind() == Kind::none) return write(text);
    for (const std::string_view piece : {type.name(), {"("}, text, {")"}}) write(piece);
  }

  /// For a value of which only the type can be shown.
  void write_tag(const Type& type, IlkWord address) {
    write("<" + std::string(type.name()) + (options_.for_debugging ? " at " + address_text(address) : "") + ">");
  }

  void write_text(Raw place) {
    std::string quoted = "\"";
    for (std::string_view rest = text_at(place); !rest.empty() && quoted.size() <= options_.max_length;) {
      const std::size_t length = printable_length(rest);
      const auto first = static_cast<unsigned char>(rest[0]);
      if (const std::size_t special = std::string_view("\"\\\n\t").find(rest[0]); special != std::string_view::npos) {
        quoted += {'\\', "\"\\nt"[special]};
      } else if (length == 0) {
        quoted += {'\\', 'x', "0123456789abcdef"[first >> 4], "0123456789abcdef"[first & 15]};
      } else {
        quoted += rest.substr(0, length);
      }
      rest.remove_prefix(std::max<std::size_t>(length, 1));
    }
    write_typed(place.type(), quoted + '"');
  }

  void show_pointer(Raw place) {
    const std::string address = address_text(word(target_of(place)));
    if (!target_of(place) || place.type().elem()->kind() == Kind::none) return write_typed(place.type(), address);
    if (options_.for_debugging) write_typed(place.type(), address);
    write("&");
    tasks_.push_back({Task::enter, owned_by(place), depth_});
  }

  /// Starts a list of parts, which `add` and `add_text` are given in order, and `end_list` ends.
  void begin_list(std::string_view name, std::string_view opening) {
    write(name);
    write(opening);
    list_start_ = tasks_.size();
  }
  void add_text(std::string_view text) { tasks_.push_back({.action = Task::write, .text = text}); }
  void add(Raw place) { tasks_.push_back({Task::show, place, depth_ + 1}); }
  void separate() {
    if (tasks_.size() != list_start_) add_text(", ");
  }
  void end_list(std::string_view closing) {
    add_text(closing);
    std::reverse(tasks_.begin() + static_cast<std::ptrdiff_t>(list_start_), tasks_.end());
  }

  void show_fields(const TypePlan& plan, Raw place) {
    const Type& type = place.type();
    if (plan.form == Form::sealed && plan.fields.empty()) return write_tag(type, place.payload);
    const bool is_unnamed = structure_of(type).template_name || type.name().starts_with("struct {");
    begin_list(is_unnamed && !options_.for_debugging ? "" : type.name(), "{");
    if (depth_ >= options_.max_depth) return end_list("...}");
    for (const StateField& field : plan.fields) {
      separate();
      if (field.declaration) add_text(field.declaration->name.text()), add_text(": ");
      const char* address = field.location.in(pointer(place.payload));
      if (field.is_overlapping()) {
        add_text("<in a union>");
      } else if (field.is_bit_field()) {
        add(Raw::of(*field.type, Raw::immediate, read_bit_field(*field.declaration, address)));
      } else {
        add(Raw::of(*field.type, 0, word(address)));
      }
    }
    if (plan.form == Form::sealed) separate(), add_text("<hidden>");
    end_list("}");
  }

  void show_container(Raw place) {
    const Type& type = place.type();
    Pass pass;
    checked(start_pass(place, pass));
    begin_list(options_.for_debugging ? type.name() : "", is_keyed(type) ? "{" : "[");
    const std::size_t shown =
        depth_ >= options_.max_depth ? 0 : std::min({pass.length, options_.max_elements, options_.max_length});
    for (std::size_t at = 0; at < shown; ++at) {
      const Raw element = element_in_turn(pass, at);
      separate();
      if (type.kind() == Kind::map) add(pass.key), add_text(": ");
      add(element);
    }
    if (shown < pass.length) separate(), add_text("...");
    end_list(is_keyed(type) ? "}" : "]");
  }

  Plans plans_;
  const DescribeOptions& options_;
  std::string text_;
  std::vector<Task> tasks_;
  std::size_t depth_ = 0;
  std::size_t list_start_ = 0;
  std::unordered_set<Referent, HashReferent> entered_;  // On the way to what is being shown.
};

}  // namespace
}  // namespace detail

Result<std::string> describe(const Handle& value, const DescribeOptions& options) noexcept {
  using namespace detail;
  std::string text;
  const Raw outcome = guarded_walk([&] {
    text = Describer(options).describe(subject_of(value.raw()));
    return done();
  });
  if (outcome.failed()) return Error::adopt(outcome);
  return text;
}

}  // namespace ilk
