// JSON Schema, draft 2020-12. It is put together as a Dict, and written as any other value.
#include <algorithm>
#include <cmath>
#include <map>

#include "per_thread.hpp"
#include "plan.hpp"
#include "tags.hpp"

namespace ilk::json {
namespace detail {
namespace {

/// Takes a key, its value, the next key, and so on.
void add(const Dict&) {}
template <class T, class... Rest>
void add(const Dict& schema, std::string_view key, const T& value, const Rest&... rest) {
  checked(schema.put(key, value));
  add(schema, rest...);
}

template <class... Parts>
Dict keywords(const Parts&... parts) {
  Dict schema;
  add(schema, parts...);
  return schema;
}

Dict of_type(std::string_view name) { return keywords("type", name); }
Dict either(const Array& choices) { return keywords("anyOf", choices); }
Dict list_of(const Dict& items) { return keywords("type", "array", "items", items); }

Dict list_of(const Dict& items, std::size_t length) {
  return keywords("type", "array", "items", items, "minItems", length, "maxItems", length);
}

Dict tuple_of(const Array& items) {
  return keywords("type", "array", "prefixItems", items, "minItems", items.size(), "maxItems", items.size());
}

Dict integer_of(const Plan& plan) {
  const bool is_signed = plan.form <= Form::int64;
  const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * plan.size + is_signed);
  return keywords("type", "integer", "minimum", is_signed ? -static_cast<std::int64_t>(most) - 1 : 0, "maximum", most);
}

/// A range may be open at one end, which infinity says.
bool is_bound(View limit) { return !limit.is_void() && !std::isinf(limit.as<double>().value_or(0)); }

void add_names(const Array& names, std::string_view name, const Metadata& metadata) {
  checked(names.append(name));
  for (const std::string_view former : metadata.former_names) checked(names.append(former));
}

class SchemaMaker {
 public:
  explicit SchemaMaker(Plans& plans) : plans_(plans) {}

  Dict document(const Type& type) {
    const Dict root = keywords("$schema", "https://json-schema.org/draft/2020-12/schema", "title", type.name());
    const Dict body = object(plans_.of(type));
    for (const Entry entry : body) checked(root.put(entry.key, entry.value));
    if (definitions_.size() != 0) add(root, "$defs", definitions_);
    return root;
  }

 private:
  /// A type that has a name is defined once, which also lets it mention itself.
  Dict of(const Plan& plan) {
    const Type& type = *plan.type;
    const bool is_defined = plan.form == Form::record || plan.form == Form::own || plan.form == Form::enumeration ||
                            plan.form == Form::interface || underlying_type(type) != type;
    return is_defined ? defined(type, "", [&] { return body(plan); }) : body(plan);
  }

  template <class Make>
  Dict defined(const Type& type, std::string_view variation, Make make) {
    const auto [known, is_new] = names_.try_emplace({&type, std::string(variation)});
    if (is_new) {
      const std::string name = known->second = unused_name(words(type.name().substr(0, 80), variation));
      add(definitions_, name, true);
      const Dict schema = make();
      if (!type.metadata().doc.empty()) add(schema, "description", type.metadata().doc);
      add(definitions_, name, schema);
    }
    return keywords("$ref", "#/$defs/" + known->second);
  }

  /// It has only characters that a URI needs no escape for.
  [[nodiscard]] std::string unused_name(std::string_view wanted) const {
    std::string stem;
    for (const char letter : wanted) {
      const bool is_kept =
          (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '_';
      if (is_kept || !stem.ends_with('.')) stem += is_kept ? letter : '.';
    }
    std::string name = stem;
    for (int count = 2; definitions_.find(name); ++count) name = words(stem, "-", std::to_string(count));
    return name;
  }

  Dict body(const Plan& plan) {
    switch (plan.form) {
      case Form::boolean:
        return of_type("boolean");
      case Form::float32:
      case Form::float64:
        return of_type("number");
      case Form::std_string:
      case Form::text:
      case Form::wide_text:
        return plan.length == 0 ? of_type("string") : keywords("type", "string", "maxLength", plan.length - 1);
      case Form::unit:
        return of_type("null");
      case Form::enumeration:
        return enumeration(plan);
      case Form::time: {
        const TimeUnit unit = checked(plan.type->time_unit());
        return keywords("type", "string", "format", unit.numerator % 86'400 == 0 ? "date" : "date-time");
      }
      case Form::bytes:
        return either(Array::of(keywords("type", "string", "contentEncoding", "base64"), list_of(of(*plan.elem))));
      case Form::complex:
        return list_of(of(*plan.elem), 2);
      case Form::array:
        return list_of(of(*plan.elem), plan.length);
      case Form::vector:
      case Form::sequence:
        return list_of(of(*plan.elem));
      case Form::set:
        return keywords("type", "array", "items", of(*plan.elem), "uniqueItems",
                        !plan.type->has_shape(ILK_SHAPE_MULTI));
      case Form::map:
        return map(plan);
      case Form::pairs:
        return pairs(plan);
      case Form::dict:
        return either(Array::of(map(plan), pairs(plan)));
      case Form::tuple: {
        const Array items;
        for (const Field& field : plan.fields) checked(items.append(of(*field.plan)));
        return tuple_of(items);
      }
      case Form::record:
        return record(plan, nullptr);
      case Form::optional:
      case Form::pointer: {
        const Dict content = plan.form == Form::pointer ? object(*plan.elem) : of(*plan.elem);
        return either(Array::of(plan.wraps_elem ? list_of(content, 1) : content, of_type("null")));
      }
      case Form::handle:
        return of(*plan.elem);
      case Form::variant:
        return variant(plan);
      case Form::any:
        return {};
      case Form::interface:
        return with_tagged_types(Array::of(of_type("null")), *plan.type);
      case Form::own:
        return keywords("allOf", Array::of(of(*plan.elem)));
      default:
        return integer_of(plan);
    }
  }

  Dict enumeration(const Plan& plan) {
    const Array names;
    for (const Enumerator& each : plan.type->enumerators()) add_names(names, stored_name(each), *each.metadata);
    return names.size() == 0 ? of(*plan.elem) : either(Array::of(keywords("enum", names), of(*plan.elem)));
  }

  Dict map(const Plan& plan) {
    const Dict schema = keywords("type", "object", "additionalProperties", of(*plan.elem));
    if (is_integer_form(plan.key->form)) add(schema, "propertyNames", keywords("pattern", "^-?[0-9]+$"));
    if (plan.key->form == Form::boolean) add(schema, "propertyNames", keywords("enum", Array::of("true", "false")));
    return schema;
  }

  Dict pairs(const Plan& plan) { return list_of(tuple_of(Array::of(of(*plan.key), of(*plan.elem)))); }

  Dict field_schema(const Field& field) {
    const Metadata& notes = field.stored.member->metadata();
    Dict schema = of(*field.plan);
    if (is_bound(notes.minimum)) add(schema, "minimum", notes.minimum);
    if (is_bound(notes.maximum)) add(schema, "maximum", notes.maximum);
    if (!notes.doc.empty()) add(schema, "description", notes.doc);
    return schema;
  }

  /// With `tags`, it must have one of them.
  Dict record(const Plan& plan, const Array* tags) {
    const Dict properties;
    const Array required;
    const Array required_under_some_name;
    if (tags) add(properties, tag_key, keywords("enum", *tags)), checked(required.append(tag_key));
    for (const Field& field : plan.fields) {
      const StoredField& stored = field.stored;
      add(properties, stored.name, field_schema(field));
      const Array names = Array::of(keywords("required", Array::of(stored.name)));
      for (const std::string& former : stored.former_names) {
        const Dict old = field_schema(field);
        add(old, "deprecated", true);
        add(properties, former, old);
        checked(names.append(keywords("required", Array::of(former))));
      }
      if (!stored.is_required) continue;
      checked(names.size() == 1 ? required.append(stored.name)
                                : required_under_some_name.append(keywords("oneOf", names)));
    }
    const Dict schema = keywords("type", "object", "properties", properties, "additionalProperties", plan.has_dict);
    if (required.size() != 0) add(schema, "required", required);
    if (required_under_some_name.size() != 0) add(schema, "allOf", required_under_some_name);
    return schema;
  }

  Dict tagged(const Plan& plan, std::string_view tag) {
    return defined(*plan.type, words(" tagged", tag.substr(std::min(tag.find('#'), tag.size()))), [&] {
      const Array tags;
      add_names(tags, tag, plan.type->metadata());
      if (plan.form == Form::record) return record(plan, &tags);
      return keywords("type", "object", "properties", keywords(tag_key, keywords("enum", tags), value_key, of(plan)),
                      "required", Array::of(tag_key, value_key), "additionalProperties", false);
    });
  }

  Dict variant(const Plan& plan) {
    const Array choices;
    for (const Alternative& each : plan.alternatives)
      checked(choices.append(each.is_tagged ? tagged(*each.plan, each.tag) : of(*each.plan)));
    return either(choices);
  }

  /// An object that may be of a subclass.
  Dict object(const Plan& declared) {
    if (!declared.may_be_subclass()) return of(declared);
    return with_tagged_types(declared.type->is_abstract() ? Array() : Array::of(of(declared)), *declared.type);
  }

  Dict with_tagged_types(const Array& choices, const Type& declared) {
    for (const Class& each : taggable_types(declared)) {
      const Type& type = *kept_.emplace_back(each.as_type());
      if (!type.is_abstract() && check(type)) checked(choices.append(tagged(plans_.of(type), stored_name(type))));
    }
    return choices.size() == 0 ? keywords("not", Dict()) : either(choices);
  }

  Plans& plans_;
  Dict definitions_;
  std::map<std::pair<const Type*, std::string>, std::string> names_;
  std::vector<Ref<const Type>> kept_;
};

}  // namespace
}  // namespace detail

Result<std::string> schema(const Type& type) noexcept {
  return as_result([&] {
    const detail::PerThread<detail::Plans> plans;
    plans->refresh();
    return write(detail::SchemaMaker(*plans).document(type), {.indent = 2});
  });
}

}  // namespace ilk::json
