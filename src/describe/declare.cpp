// Turning a scope's records into declarations, and merging them with those of earlier descriptions.
#include <algorithm>

#include "core/bits.hpp"
#include "core/convert.hpp"
#include "describe/notes.hpp"
#include "describe/recording.hpp"

namespace ilk::detail {
namespace {

bool is_same_function(const Overload& a, const Overload& b) {
  const auto type = [](const Parameter& parameter) { return PassedType(parameter); };
  return a.owner == b.owner && a.is_static == b.is_static && a.is_const == b.is_const &&
         a.is_rvalue_only == b.is_rvalue_only && std::ranges::equal(a.parameters, b.parameters, {}, type, type);
}

/// Whether a call could not tell the two lists apart, but for how they are passed.
bool have_same_types(std::span<const Parameter> a, std::span<const Parameter> b) {
  return std::ranges::equal(a, b, {}, &Parameter::type, &Parameter::type);
}

/// "ns::as" for "ns::as<ns::Point>", and empty for the name of what is no template instance.
std::string_view template_name(std::string_view name) {
  const std::string_view before = name.substr(0, name.find('<'));
  const bool is_operator = before.ends_with("operator") || before.find("operator ") != std::string_view::npos;
  return name.ends_with('>') && before != name && !is_operator ? before : std::string_view();
}

/// Splits "ns::Shape::circle" into "ns::Shape" and "circle".
std::pair<std::string_view, std::string_view> split_name(std::string_view name) {
  const std::size_t colons = name.rfind("::");
  if (colons == std::string_view::npos) return {{}, name};
  return {name.substr(0, colons), name.substr(colons + 2)};
}

class Declarer {
 public:
  explicit Declarer(Contents& contents) : contents_(contents) {}

  void add(const Record& record, bool in_module) {
    switch (record.kind()) {
      case ILK_RECORD_BASE:
        return add_base(record);
      case ILK_RECORD_FIELD:
        return add_data(MemberKind::field, record.text(), record);
      case ILK_RECORD_VARIABLE:
        return add_data(MemberKind::variable, record.text(), record);
      case ILK_RECORD_CONSTANT:
        return add_data(MemberKind::constant, record.text(), record);
      case ILK_RECORD_FUNCTION:
      case ILK_RECORD_GETTER:
      case ILK_RECORD_SETTER:
        return add_function(record, make_overload(record, record.text(), in_module || record.has(ILK_FLAG_STATIC)));
      case ILK_RECORD_CONSTRUCTOR:
        return add_constructor(record);
      case ILK_RECORD_PARAMETER:
        return add_parameter(record);
      case ILK_RECORD_SKIPPED:
        return;
      default:
        return add_note(record);
    }
  }

  void add_data(MemberKind kind, std::string_view name, const Record& record) {
    const auto [declaration, is_new] = declare(kind, name, resolve(record.use()));
    if (!is_new) return;
    declaration->is_static = kind != MemberKind::field;
    declaration->is_const = record.use().is_const || kind == MemberKind::constant;
    declaration->first_bit = record.a();
    declaration->bit_width = record.b();
    declaration->value = record.value;
  }

  /// Adds an operator that was found by trying it, unless that only found one that is listed.
  void add_deduced(const Record& record) {
    Overload made = make_overload(record, record.text(), true);
    const std::string_view symbol = split_name(made.name).second;
    const auto is_the_same = [&](const Overload& listed) {
      return have_same_types(listed.parameters, made.parameters) && split_name(listed.name).second == symbol;
    };
    if (std::ranges::none_of(contents_.overloads, is_the_same)) add_function(record, std::move(made));
  }

  /// Adds a free operator as a method of its first operand.
  void add_operator(const Overload& free, std::string_view name) {
    Overload method = free;
    method.name = name;
    method.owner = contents_.type;
    method.receiver = free.parameters[0].passing;
    method.parameters.erase(method.parameters.begin());
    method.is_static = false;
    method.is_const = method.receiver == Passing::value || method.receiver == Passing::const_reference;
    method.is_rvalue_only = method.receiver == Passing::rvalue_reference;
    method.is_free_operator = true;
    const bool is_new = !contents_.by_name.contains(name);
    const auto is_the_same = [&](const Overload* own) {
      return !own->is_free_operator && own->owner == method.owner &&
             have_same_types(own->parameters, method.parameters);
    };
    if (!is_new && std::ranges::any_of(contents_.by_name.at(name)->function.overloads, is_the_same)) return;
    add_function({ILK_RECORD_FUNCTION, nullptr, nullptr, 0, nullptr}, std::move(method));
    if (is_new) add_inherited(contents_, name, contents_.by_name.at(name)->function);
  }

  /// A free operator hides nothing, so the bases' operators of its name join it.
  static void add_inherited(const Contents& derived, std::string_view name, Function& function) {
    for (const Base& base : derived.bases) {
      const Contents& contents = contents_of(*base.type);
      const auto found = contents.by_name.find(name);
      if (found == contents.by_name.end()) {
        add_inherited(contents, name, function);
        continue;
      }
      for (const Overload* overload : found->second->function.overloads) {
        if (std::ranges::count(function.overloads, overload) == 0) function.overloads.push_back(overload);
      }
    }
  }

  void list_enumerators() {
    contents_.enumerators.clear();
    for (const Declaration& each : contents_.declarations) {
      if (each.kind != MemberKind::constant || each.type != contents_.type) continue;
      const IlkWord value = widened(Raw::of(*each.type, Raw::immediate, each.value));
      contents_.enumerators.push_back({each.name.text(), static_cast<std::int64_t>(value), each.metadata});
    }
  }

 private:
  /// The declaration of that name, which is made unless there is one. Null if the name is another kind of member's.
  std::pair<Declaration*, bool> declare(MemberKind kind, std::string_view name, const Type& type) {
    const auto found = contents_.by_name.find(name);
    const bool is_new = found == contents_.by_name.end();
    Declaration* known = is_new ? &contents_.add(kind, name, type) : found->second;
    overload_ = nullptr;
    parameter_ = nullptr;
    noted_ = &known->metadata;
    return {known->kind == kind ? known : nullptr, is_new};
  }

  void add_base(const Record& record) {
    const Type& type = resolve(record.use());
    if (std::ranges::count(contents_.bases, &type, &Base::type) != 0) return;
    const bool is_virtual = record.has(ILK_FLAG_VIRTUAL);
    contents_.bases.push_back({&type, is_virtual ? 0 : static_cast<std::ptrdiff_t>(record.value),
                               is_virtual ? reinterpret_cast<void* (*)(void*)>(record.value) : nullptr});
  }

  [[nodiscard]] Overload make_overload(const Record& record, std::string_view name, bool is_static) const {
    Overload made{};
    made.name = name;
    made.owner = contents_.type;
    made.result = passed_type(record.use());
    made.parameters.reserve(record.a());
    for (std::size_t position = 0; position < record.a(); ++position) {
      made.parameters.push_back(
          {passed_type(record.use(position + 1)), {}, position + record.b() >= record.a(), {}, &no_metadata()});
    }
    made.metadata = &no_metadata();
    made.is_static = is_static;
    made.is_const = record.has(ILK_FLAG_CONST);
    made.is_lvalue_only = record.has(ILK_FLAG_LVALUE);
    made.is_rvalue_only = record.has(ILK_FLAG_RVALUE);
    made.is_virtual = record.has(ILK_FLAG_VIRTUAL);
    made.is_pure = record.has(ILK_FLAG_PURE);
    made.is_explicit = record.has(ILK_FLAG_EXPLICIT);
    made.is_conversion = record.has(ILK_FLAG_CONVERSION);
    made.receiver = made.is_const         ? Passing::const_reference
                    : made.is_rvalue_only ? Passing::rvalue_reference
                                          : Passing::reference;
    made.thunk_defaults = record.b();
    made.thunk = reinterpret_cast<IlkThunk>(record.value);
    return made;
  }

  void add_overload(Function& function, Overload made) {
    const auto known =
        std::ranges::find_if(function.overloads, [&](const Overload* each) { return is_same_function(*each, made); });
    if (known == function.overloads.end()) {
      overload_ = &contents_.overloads.emplace_back(std::move(made));
      function.overloads.push_back(overload_);
      return;
    }
    overload_ = const_cast<Overload*>(*known);
    if (made.thunk_defaults <= overload_->thunk_defaults) return;
    overload_->thunk = made.thunk;
    overload_->thunk_defaults = made.thunk_defaults;
    for (std::size_t position = 0; position < made.parameters.size(); ++position) {
      overload_->parameters[position].has_default |= made.parameters[position].has_default;
    }
  }

  void add_function(const Record& record, Overload made) {
    const bool is_function = record.kind() == ILK_RECORD_FUNCTION;
    if (record.kind() == ILK_RECORD_SETTER && !contents_.by_name.contains(made.name)) return;
    const auto [declaration, is_new] = declare(is_function ? MemberKind::function : MemberKind::property, made.name,
                                               is_function ? type_of<void>() : *made.result.type);
    if (!declaration || declaration->slots) return;  // A function that is written in C takes no overloads.
    declaration->is_static = (is_new || declaration->is_static) && made.is_static;
    add_overload(record.kind() == ILK_RECORD_SETTER ? declaration->setter : declaration->function, std::move(made));
    if (is_function) noted_ = &overload_->metadata;
    if (is_function) add_to_template(*overload_);
  }

  /// An instance of a function template is also an overload of the template's own name.
  void add_to_template(const Overload& instance) {
    const std::string_view name = template_name(instance.name);
    if (name.empty()) return;
    const auto found = contents_.by_name.find(name);
    const bool is_new = found == contents_.by_name.end();
    Declaration& shared = is_new ? contents_.add(MemberKind::function, name, type_of<void>()) : *found->second;
    if (shared.kind != MemberKind::function || shared.slots) return;
    shared.is_static = (is_new || shared.is_static) && instance.is_static;
    std::vector<const Overload*>& overloads = shared.function.overloads;
    const auto wins_the_tie = [&](const Overload* other) {
      return other == &instance || (other->name == name && is_same_function(*other, instance));
    };
    if (std::ranges::none_of(overloads, wins_the_tie)) overloads.push_back(&instance);
  }

  void add_constructor(const Record& record) {
    Overload made = make_overload(record, {}, true);
    made.result = {contents_.type, Passing::value};
    add_overload(contents_.constructors, std::move(made));
    parameter_ = nullptr;
    noted_ = &overload_->metadata;
  }

  void add_parameter(const Record& record) {
    parameter_ = overload_ && record.a() < overload_->parameters.size() ? &overload_->parameters[record.a()] : nullptr;
    noted_ = parameter_ ? &parameter_->metadata : nullptr;
    if (parameter_ && !record.text().empty()) parameter_->name = record.text();
  }

  void add_note(const Record& record) {
    const Metadata** noted = record.has(ILK_FLAG_ON_SCOPE) ? &contents_.metadata : noted_;
    if (!noted) return;
    if (*noted == &no_metadata()) *noted = &contents_.notes.emplace_back();
    auto& metadata = const_cast<Metadata&>(**noted);
    if (record.kind() == ILK_NOTE_CUSTOM) return add_custom(metadata, record);
    if (record.kind() == ILK_NOTE_HIDDEN_STATE) contents_.has_hidden_state = true;
    if (record.kind() == ILK_NOTE_DEFAULT && parameter_) {
      parameter_->has_default = true;
      parameter_->default_value = typed_value(record);
    }
    write_note(record, metadata);
  }

  /// Even a scalar is viewed where it lies, in its record, so that `Metadata::find` can give its address. A second
  /// description of a member does not repeat the values that the first gave.
  void add_custom(Metadata& metadata, const Record& record) {
    const Type& type = resolve(record.use());
    const std::size_t earlier = earlier_custom_.try_emplace(&metadata, metadata.custom.size()).first->second;
    if (std::ranges::any_of(std::span(metadata.custom).first(earlier), [&](View each) { return each.type() == type; }))
      return;
    metadata.custom.emplace_back(type, type.is_scalar() ? &record.value : pointer(record.value), true);
  }

  Contents& contents_;
  Overload* overload_ = nullptr;
  Parameter* parameter_ = nullptr;
  const Metadata** noted_ = nullptr;
  std::unordered_map<const Metadata*, std::size_t> earlier_custom_;
};

/// C++ puts the enumerators of an unscoped enum in the scope around it: a class, or else the module's.
void add_outer_enumerators(const Recording& recording, const Scope& scope, Declarer& declarer) {
  for (const Scope* each : recording.unscoped_enums) {
    const std::string_view outer = split_name(each->opening.text()).first;
    const Type* outer_type = recording.names.find(outer);
    if (outer_type ? outer_type != scope.type : &scope != &recording.globals) continue;
    const std::string prefix = outer_type || outer.empty() ? "" : std::string(outer) + "::";
    each->for_each([&](const Record& record) {
      if (record.kind() == ILK_RECORD_CONSTANT) declarer.add_data(MemberKind::constant, prefix + record.name, record);
    });
  }
}

void add_free_operators(const Recording& recording, const Scope& scope, Declarer& declarer) {
  if (!recording.free_operators) {
    std::vector<const Overload*> found;
    for (const Overload& overload : contents_of(*recording.globals.type).overloads) {
      const std::string_view name = split_name(overload.name).second;
      const bool is_operator =
          name.starts_with("operator") && name.find_first_of("+-*/%^&|~!=<>,") == std::strlen("operator");
      if (is_operator && !overload.parameters.empty()) found.push_back(&overload);
    }
    recording.free_operators = std::move(found);
  }
  for (const Overload* overload : *recording.free_operators) {
    if (overload->parameters[0].type == scope.type) declarer.add_operator(*overload, split_name(overload->name).second);
  }
}

/// What the compiler says of a class outweighs a list.
void add_class_facts(const Record& opening, Contents& contents) {
  const Survey survey = opening.has(ILK_FLAG_REFLECTED) ? Survey::reflected : Survey::listed;
  contents.has_hidden_state |= opening.has(ILK_FLAG_HIDDEN_STATE);
  if (survey < contents.survey || opening.has(ILK_FLAG_EMPTY)) return;
  contents.survey = survey;
  contents.least_initialisers = opening.a();
  contents.may_have_own_destructor =
      survey == Survey::reflected ? opening.has(ILK_FLAG_OWN_DESTRUCTOR) : opening.use().lifecycle->destroy != nullptr;
}

}  // namespace

void Scope::declare(Contents& contents) const {
  const bool in_module = this == &recording_.globals;
  Declarer declarer(contents);
  if (!in_module && opening.kind() == ILK_RECORD_TYPE && is_class(*type)) add_class_facts(opening, contents);
  std::vector<const Record*> deduced;
  for_each([&](const Record& record) {
    record.has(ILK_FLAG_DEDUCED) ? deduced.push_back(&record) : declarer.add(record, in_module);
  });
  for (const Record* record : deduced) declarer.add_deduced(*record);
  add_outer_enumerators(recording_, *this, declarer);
  if (!in_module) add_free_operators(recording_, *this, declarer);
  if (type->kind() == Kind::enumeration) declarer.list_enumerators();
}

}  // namespace ilk::detail
