// Calling functions that are written in C.
#include <algorithm>
#include <bit>
#include <list>

#include "core/call.hpp"
#include "core/immortal.hpp"
#include "core/ownership.hpp"
#include "describe/native.hpp"

namespace ilk {
namespace detail {
namespace {

class NativeFunctions final : public Description {
 public:
  void declare(Contents& contents) const override {
    for (const NativeFunction& function : all) function.declare(contents);
  }

  std::list<NativeFunction> all;
};

bool is_identifier(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_allowed = [&](char c) { return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); };
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_allowed);
}

Raw add_parameter(Overload& overload, const IlkParameterSpec& spec, std::span<const Type* const> siblings) {
  if (const Raw named = check_identifier(spec.name, false); named.failed()) return named;
  if (std::ranges::count(overload.parameters, spec.name, &Parameter::name) != 0)
    return fail(ErrorKind::ambiguous, {"it is named twice"});
  if (spec.flags & ~ILK_SPEC_WRITABLE) return fail(ErrorKind::unsupported, {"it has flags that are not a parameter's"});
  const Result<const Type&> type = find_mentioned(spec.type, spec.type_name, siblings);
  if (!type) return type.error().detach();
  if (type->kind() == Kind::none) return fail(ErrorKind::wrong_type, {"it cannot be void"});
  const Passing read = type->is_scalar() ? Passing::value : Passing::const_reference;
  overload.parameters.push_back(
      {{&*type, spec.flags ? Passing::reference : read}, copy_text(spec.name), false, {}, &no_metadata()});
  return done();
}

/// An interface is opened, so that the callback sees what it holds.
View argument_from(const Parameter& parameter, IlkWord word) {
  if (parameter.passing == Passing::value) return View(Raw::of(*parameter.type, Raw::immediate, word));
  if (parameter.passing == Passing::reference) return {*parameter.type, pointer(word)};
  if (parameter.type->kind() == Kind::interface) return *static_cast<const Value*>(pointer(word));
  return {*parameter.type, pointer(word), true};
}

}  // namespace

Raw check_identifier(const char* name, bool may_be_qualified) {
  if (!name) return fail(ErrorKind::null_value, {"it has no name"});
  for (std::string_view rest = name;;) {
    const std::size_t end = may_be_qualified ? rest.find("::") : std::string_view::npos;
    if (!is_identifier(rest.substr(0, end))) return fail(ErrorKind::syntax, {"its name is not an identifier"});
    if (end == std::string_view::npos) return done();
    rest.remove_prefix(end + 2);
  }
}

Result<const Type&> find_mentioned(const IlkType* handle, const char* name, std::span<const Type* const> siblings) {
  if (const auto* type = reinterpret_cast<const Type*>(handle)) return type->retain(), *type;
  if (!name) return Error(ErrorKind::no_such_type, "it has no type");
  const auto sibling = std::ranges::find(siblings, name, &Type::name);
  return sibling != siblings.end() ? **sibling : ilk::type(name);
}

const Metadata& metadata_with(const char* doc) {
  if (!doc) return no_metadata();
  auto& metadata = make_immortal<Metadata>();
  metadata.doc = copy_text(doc);
  return metadata;
}

Raw failure_from_c(IlkError* error) {
  if (!error) return fail(ErrorKind::unsupported, {"it failed, and gave no reason"});
  return {Raw::counted, word(error) + sizeof(Object)};
}

struct NativeFunction::Frame {
  const NativeFunction& function;
  void* self;
  Raw result;
};

Raw NativeFunction::define(const IlkFunctionSpec& spec, const Type& owner, bool is_static,
                           std::span<const Type* const> siblings) {
  if (const Raw named = check_identifier(spec.name, is_static); named.failed()) return named;
  if (!spec.call) return fail(ErrorKind::null_value, {"it has no callback"});
  if (spec.flags & ~(ILK_SPEC_CONST | ILK_SPEC_STATIC))
    return fail(ErrorKind::unsupported, {"it has flags that are not a function's"});
  listed_.is_static = is_static || (spec.flags & ILK_SPEC_STATIC);
  listed_.is_const = spec.flags & ILK_SPEC_CONST;
  if (listed_.is_static && listed_.is_const) return fail(ErrorKind::unsupported, {"it is const, but has no object"});

  const Result<const Type&> result = spec.result_type || spec.result_type_name
                                         ? find_mentioned(spec.result_type, spec.result_type_name, siblings)
                                         : type_of<void>();
  if (!result) return within(result.error().detach(), {"its result: "});
  const std::span<const IlkParameterSpec> parameters = listed(spec.parameters);
  if (parameters.size() > ILK_MAX_PARAMETERS)
    return fail(ErrorKind::out_of_range, {"it has more than ", std::size_t{ILK_MAX_PARAMETERS}, " parameters"});
  for (const IlkParameterSpec& parameter : parameters) {
    if (const Raw added = add_parameter(listed_, parameter, siblings); added.failed())
      return within(added, {"parameter ", in_quotes(parameter.name), ": "});
  }
  callback_ = spec.call;
  listed_.name = copy_text(spec.name);
  listed_.owner = &owner;
  listed_.result = {&*result, Passing::value};
  listed_.metadata = &metadata_with(spec.doc);
  listed_.receiver = listed_.is_const ? Passing::const_reference : Passing::reference;

  bound_ = listed_;
  bound_.is_static = false;
  bound_.result.type = &type_of<void>();
  bound_.thunk = enter;
  function_.overloads = {&bound_};
  return done();
}

void NativeFunction::declare(Contents& contents) const {
  Declaration& declaration = contents.add(MemberKind::function, name(), type_of<void>());
  declaration.is_static = listed_.is_static;
  declaration.function.overloads = {&listed_};
  static const MemberSlots slots = [&] {
    MemberSlots usual = slots_for(declaration);
    usual.call = call;
    return usual;
  }();
  declaration.slots = &slots;
  declaration.context = this;
}

Raw NativeFunction::find_receiver(Raw self) const {
  if (listed_.is_static) return done();
  if (self.type().kind() == Kind::none) return fail(ErrorKind::wrong_receiver, {"it needs an object"});
  if (!listed_.is_const && (self.tag & Raw::read_only))
    return fail(ErrorKind::read_only, {"it is not const, and the object is read-only"});
  if (self.type() == *listed_.owner) return place_of(self);
  return convert({self.tag & ~Raw::movable, self.payload}, *listed_.owner, listed_.receiver, true);
}

Raw NativeFunction::call(const Member& member, Raw self, const Arguments& arguments) noexcept {
  return guarded([&] {
    const auto& function = *static_cast<const NativeFunction*>(Members::declaration(member).context);
    const Raw receiver = function.find_receiver(self);
    if (receiver.failed()) return within_call(receiver, function.listed_);
    Frame frame{function, pointer(receiver.payload), done()};
    const Raw as_object = Raw::of(*function.bound_.owner, 0, word(&frame));
    const Raw bound = detail::call(function.function_, as_object, done(), arguments);
    return bound.failed() ? bound : frame.result;
  });
}

IlkWord NativeFunction::enter(void* self, const IlkWord* words, std::size_t count, void*) {
  Frame& frame = *static_cast<Frame*>(self);
  const Overload& overload = frame.function.listed_;
  alignas(View) char room[ILK_MAX_PARAMETERS * sizeof(View)];
  auto* views = reinterpret_cast<View*>(room);
  for (std::size_t position = 0; position < count; ++position)
    ::new (views + position) View(argument_from(overload.parameters[position], words[position]));
  const Result<Value> given = call_native(frame.function.callback_, frame.self, {{views, count}});
  // Now, while converted arguments still live: the result may borrow from one.
  frame.result = given ? frame.function.keep_result(given->raw()) : given.error().detach();
  if (frame.result.failed())
    frame.result = within(frame.result, {"in ", qualified_name(*overload.owner, overload.name), ": "});
  return 0;
}

Raw NativeFunction::keep_result(Raw result) const {
  const Type& type = *listed_.result.type;
  if (type.kind() == Kind::none) return done();
  const bool fits =
      type == type_of<Value>() || (result.type() == type && (result.tag & (Raw::counted | Raw::immediate)));
  const Raw kept = fits ? own(result) : detach(copy_as(View(result), type));
  return kept.failed() ? within(kept, {"its result: "}) : kept;
}

Result<void> describe_native_functions(const Type& scope, std::span<const IlkFunctionSpec* const> specs,
                                       std::span<const Type* const> siblings) {
  NativeFunctions functions;
  for (const IlkFunctionSpec* spec : specs) {
    if (!spec || !spec->name) return Error(ErrorKind::null_value, "a function has no description, or no name");
    const bool is_repeated = std::ranges::count(functions.all, spec->name, &NativeFunction::name) != 0;
    Raw defined = functions.all.emplace_back().define(*spec, scope, true, siblings);
    if (!defined.failed() && is_repeated) defined = fail(ErrorKind::ambiguous, {"it is named twice"});
    if (defined.failed()) return Error::adopt(within(defined, {"function ", in_quotes(spec->name), ": "}));
  }
  auto& kept = global<std::list<NativeFunctions>>();
  TypeState::add_description(scope, kept.emplace_back(std::move(functions)));
  return {};
}

}  // namespace detail

Result<Value> call_native(IlkCallback callback, void* self, const Arguments& arguments) noexcept {
  using detail::Raw;
  return Result<Value>(detail::guarded([&] {
    std::vector<IlkText> names;
    for (const std::string_view name : arguments.names) names.push_back({name.data(), name.size()});
    const IlkArguments passed{reinterpret_cast<const IlkValue*>(arguments.values.data()), arguments.values.size(),
                              names.data(), names.size()};
    auto result = std::bit_cast<IlkValue>(detail::done());
    IlkError* error = nullptr;
    const bool succeeded = callback(self, &passed, &result, &error);
    Value given = Value::adopt(std::bit_cast<Raw>(result));
    if (!succeeded) return detail::failure_from_c(error);
    if (error) reinterpret_cast<const Object*>(error)->release();
    return given.raw().failed() ? detail::fail(ErrorKind::null_value, {"its result is null"}) : given.detach();
  }));
}

Result<Value> copy_as(View value, const Type& type) noexcept {
  using detail::Raw;
  return Result<Value>(detail::guarded([&] {
    detail::Temporaries temporaries;
    const Raw converted = detail::convert_to_store(value.raw(), type, temporaries);
    return converted.failed() || type.is_scalar() ? converted : detail::make_copy(converted);
  }));
}

}  // namespace ilk
