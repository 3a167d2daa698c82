#include "plan.hpp"

#include <algorithm>

#include "output.hpp"
#include "per_thread.hpp"
#include "wide_text.hpp"

namespace ilk::json {
namespace detail {
namespace {

Form form_of_slice(const Type& type) {
  if (is_bytes(type)) return Form::bytes;
  if (is_wide_text(type)) return Form::wide_text;
  const auto& operations = *type.operations<IlkSequenceOperations>();
  return operations.data && operations.resize && type.elem()->is_default_constructible() ? Form::vector
                                                                                         : Form::sequence;
}

Form form_of(const Type& type) {
  if (is_unit(type)) return Form::unit;
  if (is_calendar_time(type)) return Form::time;
  switch (type.kind()) {
    case Kind::string:
      return type == type_of<std::string>() ? Form::std_string : Form::text;
    case Kind::enumeration:
      return Form::enumeration;
    case Kind::complex64:
    case Kind::complex128:
      return Form::complex;
    case Kind::array:
      return Form::array;
    case Kind::slice:
      return form_of_slice(type);
    case Kind::set:
      return Form::set;
    case Kind::map:
      return Form::map;
    case Kind::optional:
      return Form::optional;
    case Kind::pointer:
      return Form::pointer;
    case Kind::variant:
      return Form::variant;
    case Kind::interface:
      if (type.elem()) return Form::handle;
      return underlying_type(type) == type_of<Value>() ? Form::any : Form::interface;
    case Kind::structure:
      return is_tuple(type) ? Form::tuple : Form::record;
    default:  // Bools and numbers are in the same order in both.
      return static_cast<Form>(static_cast<int>(type.kind()) - static_cast<int>(Kind::boolean));
  }
}

Form form_of_map(const Type& type, Form key) {
  const bool is_text = key == Form::boolean || is_integer_form(key) || key == Form::std_string || key == Form::text ||
                       key == Form::wide_text || key == Form::enumeration || key == Form::time;
  if (type.has_shape(ILK_SHAPE_MULTI)) return Form::pairs;
  return is_text ? Form::map : key == Form::any ? Form::dict : Form::pairs;
}

Field make_field(StoredField stored, const Plan& plan) {
  Field field{};
  field.plan = &plan;
  field.form = plan.form;
  field.offset = stored.offset.value_or(0);
  field.may_be_unset = plan.form == Form::any && stored.member->owner().is_run_time_class();

  char key[sizeof field.key] = {};
  store(key, static_cast<std::uint32_t>(stored.name.size()));
  const std::size_t known = sizeof(std::uint32_t) + stored.name.copy(key + 4, sizeof key - 4);
  std::memcpy(field.key, key, sizeof key);
  std::memset(field.key_mask, 0xff, known);

  field.label = string_literal(stored.name) + ':';
  field.label_size = field.label.size();
  field.label.resize(std::max(field.label_size, Field::short_label));
  field.stored = std::move(stored);
  return field;
}

/// A field whose initialiser is not empty is always written, or it would come back as that.
bool starts_empty(const Type& type, const StoredField& field) {
  const Result<Value> fresh = type.is_default_constructible() ? type.create() : Value();
  if (!fresh || fresh->is_void()) return true;
  const Result<Value> initial = field.load(*fresh);
  return initial && is_zero(*initial).value_or(false);
}

/// Of two names for one value, the first is written.
void add_enumerators(Plan& plan) {
  for (const Enumerator& each : plan.type->enumerators()) {
    const IlkWord value = load_scalar(&each.value, plan.size);
    plan.value_by_name.emplace(stored_name(each), value);
    plan.literal_by_value.emplace(value, string_literal(stored_name(each)));
  }
}

Kinds kinds_of(const Plan& plan);

/// An alternative needs no tag if its kind of value tells it from the others, and from a tagged one.
Kinds choose_tags(Plan& variant) {
  Kinds seen = 0;
  Kinds shared = 0;
  for (const Alternative& each : variant.alternatives) {
    shared |= seen & kinds_of(*each.plan);
    seen |= kinds_of(*each.plan);
  }
  variant.has_tags = shared != 0;
  if (variant.has_tags) shared |= kinds::object;
  Kinds written = 0;
  for (Alternative& each : variant.alternatives) {
    each.is_tagged = kinds_of(*each.plan) & shared;
    written |= each.is_tagged ? kinds::object : kinds_of(*each.plan);
  }
  return written;
}

Kinds settle_kinds(Plan& plan) {
  switch (plan.form) {
    case Form::boolean:
      return kinds::boolean;
    case Form::std_string:
    case Form::text:
    case Form::wide_text:
    case Form::time:
    case Form::bytes:
      return kinds::string;
    case Form::unit:
      return kinds::null;
    case Form::enumeration:
      return kinds::string | kinds::number;
    case Form::map:
    case Form::record:
      return kinds::object;
    case Form::dict:
      return kinds::object | kinds::array;
    case Form::any:
      return kinds::all;
    case Form::interface:
      return kinds::null | kinds::object;
    case Form::own:
      return kinds_of(*plan.elem) & (plan.type->is_run_time_class() ? ~kinds::null : kinds::all);
    case Form::handle:
      return kinds_of(*plan.elem);
    case Form::variant:
      return choose_tags(plan);
    case Form::optional:
    case Form::pointer:
      plan.wraps_elem = kinds_of(*plan.elem) & kinds::null;
      if (plan.wraps_elem) return kinds::null | kinds::array;
      return kinds::null | kinds_of(*plan.elem) | (plan.elem->may_be_subclass() ? kinds::object : 0);
    default:
      return plan.form <= Form::float64 ? kinds::number : kinds::array;
  }
}

Kinds kinds_of(const Plan& plan) {
  if (plan.kinds != 0) return plan.kinds;
  auto& unsettled = const_cast<Plan&>(plan);
  unsettled.kinds = kinds::all;  // For a type that leads straight to itself.
  return unsettled.kinds = settle_kinds(unsettled);
}

}  // namespace

void Plans::refresh() {
  if (version_ == descriptions_version()) return;
  *this = {};
  version_ = descriptions_version();
}

const Plan& Plans::find(const Type& type) {
  const std::size_t before = all_.size();
  try {
    const Plan& plan = make(type);
    std::for_each(all_.begin() + static_cast<std::ptrdiff_t>(before), all_.end(), kinds_of);
    return plan;
  } catch (...) {
    // Even those that are whole may refer to one that is not.
    for (; all_.size() > before; all_.pop_back()) by_id_.erase(all_.back().type->id());
    throw;
  }
}

Plan& Plans::make(const Type& type) {
  if (const auto known = by_id_.find(type.id()); known != by_id_.end() && known->second->version == type.version())
    return *known->second;
  checked(check_data_form(type));
  const Type* own = checked(own_form(type));
  Plan& plan = all_.emplace_back();
  plan.type = &type;
  plan.version = type.version();
  plan.lifecycle = &type.lifecycle();
  plan.size = type.size();
  plan.length = type.len();
  plan.operations = type.operations<void>();
  plan.form = own ? Form::own : form_of(type);
  class_count_ += type.is_run_time_class();
  by_id_[type.id()] = &plan;
  if (own) {
    plan.elem = &make(*own);
  } else {
    add_parts(plan);
  }
  return plan;
}

void Plans::add_parts(Plan& plan) {
  const Type& type = *plan.type;
  if (type.kind() == Kind::structure) return add_fields(plan);
  if (plan.form == Form::enumeration) add_enumerators(plan);
  if (plan.form == Form::complex)
    plan.elem = &make(type.kind() == Kind::complex64 ? type_of<float>() : type_of<double>());
  if (type.elem() && type.kind() != Kind::string && plan.form != Form::unit) plan.elem = &make(*type.elem());
  if (plan.form == Form::map) {
    plan.key = &make(*type.key());
    plan.form = form_of_map(type, plan.key->form);
  }
  for (const PassedType& each : type.alternatives()) {
    std::string tag(stored_name(*each.type));
    if (std::ranges::count(plan.alternatives, tag, &Alternative::tag) != 0)
      tag += "#" + std::to_string(plan.alternatives.size());
    plan.alternatives.push_back({&make(*each.type), std::move(tag)});
  }
}

void Plans::add_fields(Plan& plan) {
  StoredClass stored = checked(stored_class(*plan.type, "json"));
  plan.has_dict = stored.has_dict;
  plan.skips_state = stored.skips_state;
  for (StoredField& each : stored.fields) {
    try {
      if (each.name == tag_key) throw Error(ErrorKind::ambiguous, words("the key ", tag_key, " is kept for type tags"));
      const Plan& part = make(each.type());
      plan.fields.push_back(make_field(each, part));
    } catch (const Error& error) {
      throw error.within(words(each.member->owner().name(), "::", each.member->name(), ": "));
    }
    Field& field = plan.fields.back();
    field.may_be_left = each.omits_empty && !each.is_required && starts_empty(*plan.type, each);
    field.is_plain = each.offset && !field.may_be_left && !field.may_be_unset;
    plan.minds_absence |= field.may_be_left || each.is_required;
    plan.has_setters |= each.member->kind() == MemberKind::property;
  }
  for (std::size_t index = 0; index < plan.fields.size(); ++index) {
    const StoredField& field = plan.fields[index].stored;
    plan.field_by_name.emplace(field.name, index);
    for (const std::string& former : field.former_names) plan.field_by_name.emplace(former, index);
  }
}

}  // namespace detail

Result<void> check(const Type& type) noexcept {
  return as_result([&]() -> Result<void> {
    const detail::PerThread<detail::Plans> plans;
    plans->refresh();
    plans->of(type);
    return {};
  });
}

}  // namespace ilk::json
