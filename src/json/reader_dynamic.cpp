// Reading the forms that the text chooses among, and those that are too rare to need a loop of their own.
#include <algorithm>

#include "reader.hpp"
#include "results.hpp"
#include "tags.hpp"

namespace ilk::json::detail {

const Token* Reader::read_rare(const Plan& plan, const Token* at, char* target) {
  const Level level(indirections_);
  if (indirections_ > max_indirections)
    fail(at, ErrorKind::out_of_range, words(plan.type->name(), " keeps leading to itself"));
  switch (plan.form) {
    case Form::unit:
      if (at->sort() != Token::null) fail_kind(plan, at);
      break;
    case Form::enumeration:
      if (at->is_number()) return read_number(plan, at, target);
      read_text(plan, at, target);
      break;
    case Form::bytes:
      at->sort() == Token::array ? read_sequence(plan, at, target) : read_text(plan, at, target);
      break;
    case Form::vector:
    case Form::sequence:
      read_sequence(plan, at, target);
      break;
    case Form::tuple:
      read_tuple(plan, at, target);
      break;
    case Form::dict:
      if (at->sort() == Token::object) return read_map(plan, at, target);
      [[fallthrough]];
    case Form::set:
    case Form::pairs:
      read_entries(plan, at, target);
      break;
    case Form::pointer:
      read_pointer(plan, at, plan.view(target));
      break;
    case Form::handle:
      checked_at(at, plan.view(target).assign(create(*plan.elem, at)));
      break;
    case Form::variant:
      read_variant(plan, at, target);
      break;
    case Form::any:
      *reinterpret_cast<Value*>(target) = create_any(at);
      break;
    case Form::interface:
      read_interface(plan, at, plan.view(target));
      break;
    case Form::own:
      checked_at(at, plan.view(target).assign(create(plan, at)));
      break;
    default:
      read_text(plan, at, target);
  }
  return document_.after(at);
}

const Token* Reader::read_special_field(const Field& field, const Token* at, View object) {
  if (field.may_be_unset) {
    checked_at(at, checked(whole_object(object)).set(field.stored.member->name(), create_any(at)));
    return document_.after(at);
  }
  const Token* next = at;
  const Temporary value(*this, *field.plan, next);
  checked_at(at, field.stored.store(object, field.plan->view(value.address()).movable()));
  return next;
}

void Reader::read_unknown_key(const Plan& plan, const Token* key, View object) {
  const std::string_view name = document_.text(key);
  if (plan.has_dict && name != tag_key) {
    const View instance = checked(whole_object(object));
    if (dict_get(instance, name)) fail_repeated(key);
    return checked_at(key, dict_set(instance, name, create_any(key + 1)));
  }
  if (options_.skips_unknown_keys) return;
  std::vector<std::string_view> names;
  for (const Field& field : plan.fields) names.push_back(field.stored.name);
  fail(key, ErrorKind::no_such_member,
       words(plan.type->name(), " has no key ", in_quotes(name), did_you_mean(name, names)));
}

void Reader::mind_absence(const Field& field, const Token* object, View target) {
  if (field.stored.is_required)
    fail(object, ErrorKind::no_such_key,
         words(target.type().name(), " requires the key ", in_quotes(field.stored.name)));
  // It was left out because it was empty, whatever the initialiser of a struct further out says.
  if (field.may_be_left && !is_zero(checked_at(object, field.stored.load(target))).value_or(true)) {
    const Value empty = checked_at(object, zero(*field.plan->type));
    checked_at(object, field.stored.store(target, empty.view().movable()));
  }
}

void Reader::read_sequence(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::array) fail_kind(plan, at);
  const View sequence = plan.view(target);
  const auto& operations = plan.table<IlkSequenceOperations>();
  if (operations.length(&operations, target) != 0) checked_at(at, sequence.clear());
  const Token* next = at + 1;
  if (!operations.append) {
    checked_at(at, sequence.set_len(document_.count(at)));
    for (const View element : checked(sequence.elements()))
      next = read(*plan.elem, next, static_cast<char*>(element.address()));
  }
  while (next->sort() != Token::array_end) {
    const Temporary element(*this, *plan.elem, next);
    operations.append(&operations, target, element.address());
  }
}

void Reader::read_tuple(const Plan& plan, const Token* at, char* target) {
  expect_array(plan, at++, plan.fields.size());
  for (const Field& field : plan.fields) at = read(*field.plan, at, target + field.offset);
}

/// A set's elements, or a map's pairs.
void Reader::read_entries(const Plan& plan, const Token* at, char* target) {
  if (at->sort() != Token::array) fail_kind(plan, at);
  const auto& operations = plan.table<IlkMapOperations>();
  operations.clear(&operations, target);
  for (const Token* entry = at + 1; entry->sort() != Token::array_end; entry = document_.after(entry)) {
    const Token* next = entry;
    if (plan.form == Form::set) {
      insert(plan, entry, target, Temporary(*this, *plan.elem, next).address(), nullptr);
      continue;
    }
    if (entry->sort() != Token::array || document_.count(entry) != 2)
      fail(entry, ErrorKind::wrong_type, words("expected a [key, value] pair of ", plan.type->name()));
    const Temporary key(*this, *plan.key, ++next);
    const Temporary value(*this, *plan.elem, next);
    insert(plan, entry + 1, target, key.address(), value.address());
  }
}

void Reader::insert(const Plan& plan, const Token* key_at, char* map, void* key, void* value) {
  const auto& operations = plan.table<IlkMapOperations>();
  if (!operations.insert) fail(key_at, ErrorKind::unsupported, words("nothing can be added to a ", plan.type->name()));
  if (!plan.type->has_shape(ILK_SHAPE_MULTI) && operations.find(&operations, map, key)) fail_repeated(key_at);
  operations.insert(&operations, map, key, value);
}

const Token* Reader::content_of(const Plan& plan, const Token* at) const {
  if (!plan.wraps_elem) return at;
  expect_array(plan, at, 1);
  return at + 1;
}

void Reader::read_pointer(const Plan& plan, const Token* at, View target) {
  if (at->sort() == Token::null) return target.is_null() ? void() : checked_at(at, target.assign(nullptr));
  checked_at(at, target.assign(create_object(*plan.elem, content_of(plan, at))));
}

void Reader::read_interface(const Plan& plan, const Token* at, View target) {
  if (at->sort() == Token::null) return checked_at(at, target.clear());
  if (at->sort() != Token::object) fail_kind(plan, at);
  const Token* tag = find_tag(at);
  if (!tag) fail(at, ErrorKind::no_such_key, words(plan.type->name(), " requires the key ", in_quotes(tag_key)));
  const Type& type = tagged_type(*plan.type, tag + 1);
  const Value object = create(plans_.of(type), at, tag);
  checked_at(at, target.assign(checked(implements(type, *plan.type)) ? object : checked_at(at, address_of(object))));
}

void Reader::read_variant(const Plan& plan, const Token* at, char* target) {
  const Token* tag = plan.has_tags ? find_tag(at) : nullptr;
  const std::string_view name = tag ? document_.text(tag + 1) : "";
  const auto fits = [&](const Alternative& each) {
    return tag ? answers_to(*each.plan->type, name) : (each.plan->kinds & at->kind()) != 0;
  };
  auto chosen = tag ? std::ranges::find(plan.alternatives, name, &Alternative::tag) : plan.alternatives.end();
  if (chosen == plan.alternatives.end()) {
    if (const auto count = std::ranges::count_if(plan.alternatives, fits); count != 1) {
      if (count == 0 && !tag) fail_kind(plan, at);
      std::string tags;
      for (const Alternative& each : plan.alternatives) tags += words(tags.empty() ? "" : ", ", in_quotes(each.tag));
      if (tag) fail(tag + 1, ErrorKind::no_such_type, words("expected one of ", tags, ", got ", in_quotes(name)));
      fail(at, ErrorKind::ambiguous,
           words("several alternatives fit, so this needs a ", in_quotes(tag_key), ": one of ", tags));
    }
    chosen = std::ranges::find_if(plan.alternatives, fits);
  }
  const Value content = create(*chosen->plan, at, tag);
  emplace(plan, at, target, static_cast<std::size_t>(chosen - plan.alternatives.begin()), content.address());
}

void Reader::emplace(const Plan& plan, const Token* at, char* choice, std::size_t alternative, void* content) {
  const IlkLifecycle& lifecycle = *plan.lifecycle;
  if (!(lifecycle.flags & ILK_CAN_CONSTRUCT))  // Nothing could take its place if the move failed.
    return checked_at(at, plan.view(choice).assign(plan.alternatives[alternative].plan->view(content).movable()));
  const auto& operations = plan.table<IlkChoiceOperations>();
  if (lifecycle.destroy) lifecycle.destroy(&lifecycle, choice);
  try {
    if (!operations.construct(&operations, choice, alternative, content))
      fail(at, ErrorKind::unsupported, words("nothing can be moved into a ", plan.type->name()));
  } catch (...) {
    lifecycle.construct(&lifecycle, choice);
    throw;
  }
}

Value Reader::create(const Plan& plan, const Token* at, const Token* tag) {
  if (tag && plan.form != Form::record) {
    const Token* key = document_.find_key(at, value_key);
    if (!key || document_.count(at) != 2)
      fail(at, ErrorKind::wrong_type,
           words("expected just the keys ", in_quotes(tag_key), " and ", in_quotes(value_key)));
    return create(plan, key + 1);
  }
  if (plan.form == Form::own) {
    const Level level(indirections_);
    if (indirections_ > max_indirections)
      fail(at, ErrorKind::out_of_range, words(plan.type->name(), " keeps leading to itself"));
    const Value data = plan.elem->form == Form::any ? create_any(at) : create(*plan.elem, at);
    Value made = checked_at(at, from_own_form(*plan.type, data.view().movable()));
    return plan.type->is_run_time_class() ? made : checked_at(at, owned(std::move(made)));
  }
  // As when Python unpickles, the stored state takes the place of `__init__`.
  Value made = checked_at(
      at, plan.type->is_run_time_class() ? object_class().call("__new__", Class(*plan.type)) : plan.type->create());
  auto* target = static_cast<char*>(made.address());
  tag ? read_keys(plan, at, at + 1, target, 0, tag) : read(plan, at, target);
  return made;
}

Value Reader::create_object(const Plan& declared, const Token* at) {
  if (!declared.may_be_subclass()) return create(declared, at);
  const Token* tag = find_tag(at);
  if (!tag && declared.type->is_abstract() && declared.form == Form::record) {
    if (at->sort() != Token::object) fail_kind(declared, at);
    fail(at, ErrorKind::no_such_key,
         words(declared.type->name(), " is abstract, so it requires the key ", in_quotes(tag_key)));
  }
  return create(plans_.of(tag ? tagged_type(*declared.type, tag + 1) : *declared.type), at, tag);
}

Value Reader::create_any(const Token* at) {
  switch (at->sort()) {
    case Token::object: {
      Dict dict;
      for (const Token* key = at + 1; key->sort() != Token::object_end; key = document_.after(key + 1)) {
        const std::size_t before = dict.size();
        checked_at(key, dict.put(create_any(key), create_any(key + 1)));
        if (dict.size() == before) fail_repeated(key);
      }
      return Value(std::move(dict));
    }
    case Token::array: {
      Array array;
      checked_at(at, array.set_cap(document_.count(at)));
      for (const Token* next = at + 1; next->sort() != Token::array_end; next = document_.after(next))
        checked_at(next, array.append(create_any(next)));
      return Value(std::move(array));
    }
    case Token::string:
      return checked_at(at, String::make(document_.text(at)));
    case Token::yes:
    case Token::no:
      return Value::of(at->sort() == Token::yes);
    case Token::null:
      return {};
    default:
      return untyped_number(at);
  }
}

const Token* Reader::find_tag(const Token* at) const {
  const Token* key = at->sort() == Token::object ? document_.find_key(at, tag_key) : nullptr;
  if (key && key[1].sort() != Token::string)
    fail(key + 1, ErrorKind::wrong_type, "expected a type's name, as a string");
  return key;
}

const Type& Reader::tagged_type(const Type& declared, const Token* name) {
  const std::string_view text = document_.text(name);
  for (const KnownTag& known : known_tags_) {
    if (known.declared == &declared && known.name == text) return *known.type;
  }
  const Class found = checked_at(name, type_for_tag(declared, text, options_.classes));
  known_tags_.push_back({&declared, text, found.as_type()});
  return *known_tags_.back().type;
}

}  // namespace ilk::json::detail
