// Writing the forms that depend on what a value holds, and those that are too rare to need a loop of their own.
#include <algorithm>
#include <cmath>

#include "results.hpp"
#include "wide_text.hpp"
#include "writer.hpp"

namespace ilk::json::detail {
namespace {

std::string_view text_at(const Plan& plan, const char* source) {
  if (!plan.operations) {
    if (std::memchr(source, 0, plan.length)) return source;
    throw Error(ErrorKind::out_of_range,
                words("this ", plan.type->name(), " does not end in a null byte, so it could not be read back"));
  }
  const auto& operations = plan.table<IlkStringOperations>();
  std::size_t length = 0;
  const char* text = operations.text(&operations, source, &length);
  return {text, length};
}

const Value& held_at(const void* any) { return *static_cast<const Value*>(any); }

bool has_text_keys(View map) {
  for (const Entry entry : checked(map.entries())) {
    if (held_at(entry.key.address()).kind() != Kind::string) return false;
  }
  return true;
}

bool is_empty(View value) {
  return is_zero(value).value_or(false) && !(is_floating(value.kind()) && std::signbit(checked(value.as<double>())));
}

/// Whether reading it as `any` gives an equal value.
bool is_plain_data(View value) {
  const Type& type = value.type();
  if (type == Dict::class_type()) return has_text_keys(value);
  if (type.has_shape(ILK_SHAPE_DURATION) || type.has_shape(ILK_SHAPE_INSTANT)) return false;
  return type == Array::class_type() || type.kind() == Kind::string || type.kind() == Kind::boolean ||
         is_number(type.kind());
}

}  // namespace

char* Writer::write_rare(const Plan& plan, const char* source, char* at) {
  const View value = plan.view(source);
  const Level level(indirections_);
  if (indirections_ > max_indirections) fail_too_deep();
  switch (plan.form) {
    case Form::text:
      return out_.string(at, text_at(plan, source));
    case Form::wide_text:
      return out_.string(at, narrowed(value));
    case Form::enumeration:
      return write_enum(plan, source, at);
    case Form::time:
      return out_.string(at, checked(format_time(value)));
    case Form::bytes: {
      const auto& operations = plan.table<IlkSequenceOperations>();
      const auto* first = static_cast<std::uint8_t*>(operations.data(&operations, value.address()));
      return out_.base64(at, {first, operations.length(&operations, source)});
    }
    case Form::sequence:
    case Form::set:
      return write_elements(plan, value, at);
    case Form::tuple:
      return write_tuple(plan, source, at);
    case Form::dict:
      return has_text_keys(value) ? write_map(plan, source, at) : write_pairs(plan, value, at);
    case Form::pairs:
      return write_pairs(plan, value, at);
    case Form::pointer:
      return write_pointer(plan, value, at);
    case Form::handle:
      return write_object(plan.elem->type, checked(value.elem()), at);
    case Form::variant:
      return write_variant(plan, source, at);
    case Form::any:
      return write_any(held_at(source), at);
    case Form::interface: {
      const View held = held_at(source);
      if (held.is_void() || (held.kind() == Kind::pointer && held.is_null())) return put(at, "null");
      if (held.kind() == Kind::pointer) checked(check_data_form(held.type()));
      return write_object(nullptr, held.kind() == Kind::pointer ? checked(held.elem()) : held, at);
    }
    case Form::own:
      return write_own_form(plan, value, at);
    default:
      return put(at, "null");
  }
}

char* Writer::write_view(const Plan& plan, View value, char* at) {
  if (value.can_addr()) return write(plan, static_cast<const char*>(value.address()), at);
  const ilk::detail::Raw held = value.raw();
  if (held.tag & ilk::detail::Raw::immediate) return write(plan, reinterpret_cast<const char*>(&held.payload), at);
  throw Error(ErrorKind::null_value, words("this ", plan.type->name(), " has been given away"));
}

char* Writer::write_special_field(const Field& field, View object, char* at) {
  if (field.may_be_unset && !object.get(field.stored.member->name())) return at;
  const Value value = as_declared(checked(field.stored.load(object)), *field.plan->type);
  if (field.may_be_left && is_empty(value)) return at;
  return comma(write_view(*field.plan, value, out_.raw(at, {field.label.data(), field.label_size})));
}

char* Writer::write_attributes(const Plan& plan, View instance, char* at) {
  const Namespace dict = checked(dict_of(checked(whole_object(instance))));
  std::vector<const Attribute*> in_order;
  for (const Attribute& attribute : dict) in_order.push_back(&attribute);
  std::ranges::sort(in_order, {}, &Attribute::name);
  for (const Attribute* attribute : in_order) {
    if (attribute->name == tag_key || plan.field_by_name.contains(attribute->name))
      throw Error(ErrorKind::ambiguous,
                  words("the attribute ", in_quotes(attribute->name), " has a key that is taken"));
    at = put(out_.string(at, attribute->name), ":");
    at = within([&] { return attribute->name; }, [&] { return comma(write_any(attribute->value, at)); });
  }
  return at;
}

char* Writer::write_enum(const Plan& plan, const char* source, char* at) {
  if (const auto found = plan.literal_by_value.find(load_scalar(source, plan.size));
      found != plan.literal_by_value.end())
    return out_.raw(at, found->second);
  // Only what can be read back is written, such as a union of flags.
  if (!plan.type->enumerators().empty()) checked(plan.type->create(plan.elem->view(source)));
  return write(*plan.elem, source, at);
}

char* Writer::write_elements(const Plan& plan, View container, char* at) {
  at = open(at, '[');
  std::size_t index = 0;
  for (const View element : checked(container.elements())) {
    at = within([&] { return std::to_string(index); }, [&] { return comma(write_view(*plan.elem, element, at)); });
    ++index;
  }
  return close(at, ']');
}

char* Writer::write_tuple(const Plan& plan, const char* source, char* at) {
  at = open(at, '[');
  for (const Field& field : plan.fields) {
    at = within([&] { return std::to_string(&field - plan.fields.data()); },
                [&] { return comma(write(*field.plan, source + field.offset, at)); });
  }
  return close(at, ']');
}

char* Writer::write_pairs(const Plan& plan, View map, char* at) {
  at = open(at, '[');
  std::size_t index = 0;
  for (const Entry entry : checked(map.entries())) {
    at = within([&] { return std::to_string(index); },
                [&] {
                  at = open(at, '[');
                  at = within([] { return "0"; }, [&] { return comma(write_view(*plan.key, entry.key, at)); });
                  at = within([] { return "1"; }, [&] { return write_view(*plan.elem, entry.value, at); });
                  return comma(close(at, ']'));
                });
    ++index;
  }
  return close(at, ']');
}

char* Writer::write_key(const Plan& plan, const char* source, char* at) {
  const std::size_t start = out_.offset(at);
  at = write(plan, source, at);
  if (at[-1] == '"') return at;
  char* first = at - (out_.offset(at) - start);
  std::copy_backward(first, at, at + 1);
  *first = '"';
  return put(at + 1, "\"");
}

char* Writer::write_pointer(const Plan& plan, View pointer, char* at) {
  if (pointer.is_null()) return put(at, "null");
  const View target = checked(pointer.elem());
  if (!plan.wraps_elem) return write_object(plan.elem->type, target, at);
  return close(within([] { return "0"; }, [&] { return write_object(plan.elem->type, target, open(at, '[')); }), ']');
}

char* Writer::write_variant(const Plan& plan, const char* source, char* at) {
  const auto& operations = plan.table<IlkChoiceOperations>();
  std::size_t index = 0;
  const auto* content = static_cast<char*>(operations.get(&operations, const_cast<char*>(source), &index));
  if (!content) throw Error(ErrorKind::null_value, words("this ", plan.type->name(), " holds nothing"));
  const Alternative& held = plan.alternatives[index];
  return held.is_tagged ? write_tagged(held.tag, *held.plan, held.plan->view(content), at)
                        : write(*held.plan, content, at);
}

char* Writer::write_any(View content, char* at) {
  if (content.is_void() || content.type() == type_of<std::nullptr_t>()) return put(at, "null");
  if (options_.keeps_types && !is_plain_data(content))
    throw Error(ErrorKind::unsupported,
                words("this ", content.type().name(), " is held as `any`, so it would not come back as that type"));
  const View whole = content.kind() == Kind::structure ? checked(whole_object(content)) : content;
  return write_object(&whole.type(), whole, at);
}

char* Writer::write_own_form(const Plan& plan, View object, char* at) {
  Value data = checked(to_own_form(checked(whole_object(object))));
  if (plan.elem->form == Form::any && data.type() != type_of<Value>()) {
    if (data.is_void() && !(plan.kinds & kinds::null))
      throw Error(ErrorKind::null_value, words(plan.type->name(), "::to_data gave no value"));
    return write_any(data, at);
  }
  const Value declared = as_declared(std::move(data), *plan.elem->type);
  return write_view(*plan.elem, declared, at);
}

char* Writer::write_object(const Type* declared, View object, char* at) {
  const View whole = object.kind() == Kind::structure ? checked(whole_object(object)) : object;
  const Plan& plan = plans_.of(whole.type());
  // Nothing that leads back to it can lie in a scalar or in text.
  const bool is_visit = plan.form > Form::bytes && depth_ + indirections_ != 0;
  const Visit visit{plan.type, whole.address()};
  if (is_visit && (visit == root_ || std::ranges::count(visits_, visit) != 0))
    throw Error(ErrorKind::unsupported,
                words("this ", plan.type->name(), " contains itself, and JSON has no form for a cycle"));
  if (is_visit) visits_.push_back(visit);
  at = plan.type == declared ? write_view(plan, whole, at) : write_tagged(stored_name(*plan.type), plan, whole, at);
  if (is_visit) visits_.pop_back();
  return at;
}

char* Writer::write_tagged(std::string_view tag, const Plan& plan, View value, char* at) {
  at = comma(out_.string(put(out_.string(open(at, '{'), tag_key), ":"), tag));
  if (plan.form == Form::record && value.can_addr())
    return write_fields(plan, static_cast<const char*>(value.address()), at);
  at = put(out_.string(at, value_key), ":");
  return close(within([] { return value_key; }, [&] { return write_view(plan, value, at); }), '}');
}

}  // namespace ilk::json::detail
