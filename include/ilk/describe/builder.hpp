// What an ILK_MODULE block describes its types with.
#pragma once

#include <ilk/describe/entry.hpp>
#include <ilk/describe/type_builder.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk {

/// Adds declarations to a module, under their qualified names. It and the builders that it returns may be used only
/// while the block runs. Describing a type again adds to it.
class ModuleBuilder {
 public:
  explicit ModuleBuilder(IlkScope* module) : module_(module) {}

  /// A class or a union. If the list of its fields is seen to leave one out, it has hidden state.
  template <class T, class... Notes>
  ILK_INLINE ClassBuilder<T> type(const char* name, Notes... notes) const {
    static_assert((std::is_class_v<T> || std::is_union_v<T>) && !std::is_const_v<T>,
                  "expected a class: use .enumeration for an enum, and .alias for any other type");
    IlkScope* scope = detail::add_type<T>(module_, name, 0, detail::least_initialisers<T>());
    (detail::NoteWriter<detail::Place::type, T>(scope).add(std::move(notes)), ...);
    return ClassBuilder<T>(scope);
  }

  template <class E, class... Notes>
  EnumBuilder<E> enumeration(const char* name, Notes... notes) const {
    static_assert(detail::Enum<E>, "expected an enum of up to 64 bits");
    IlkScope* scope = detail::add_type<E>(module_, name, 0);
    (detail::NoteWriter<detail::Place::type, E>(scope).add(std::move(notes)), ...);
    return EnumBuilder<E>(scope);
  }

  /// One overload of a free function or operator. It takes parameters and notes as a method does.
  template <auto pointer, class... Extras>
  const ModuleBuilder& function(const char* name, Extras... extras) const {
    static_assert(!std::is_member_pointer_v<decltype(pointer)>, "this is a member: describe it with its class");
    using Signature = typename detail::Callable<decltype(pointer)>::Type;
    module_->add(module_, ILK_HEAD(ILK_RECORD_FUNCTION, Signature::arity, 0, ILK_FLAG_STATIC), name, Signature::uses,
                 reinterpret_cast<IlkWord>(&Signature::template call_function<pointer>));
    if constexpr (sizeof...(Extras) != 0) Signature::add_extras(module_, std::move(extras)...);
    return *this;
  }

  template <auto pointer, class... Notes>
  const ModuleBuilder& variable(const char* name, Notes... notes) const {
    detail::add_variable<pointer>(module_, name, std::move(notes)...);
    return *this;
  }

  template <class Value, class... Notes>
  const ModuleBuilder& constant(const char* name, Value value, Notes... notes) const {
    detail::add_constant(module_, name, std::move(value));
    (detail::NoteWriter<detail::Place::constant, Value>(module_).add(std::move(notes)), ...);
    return *this;
  }

  /// Another name by which T can be found.
  template <class T>
  const ModuleBuilder& alias(const char* name) const {
    static_assert(!std::is_reference_v<T>, "a reference has no Type of its own");
    module_->add(module_, ILK_RECORD_ALIAS, name, &detail::type_mention<T>, 0);
    return *this;
  }

  /// Says that namespaces of this name are inline, which reflection cannot tell. What is described from here on is
  /// named without them: "lib::v2::open" is "lib::open". A type is still found by its full name too.
  const ModuleBuilder& inline_namespace(const char* name) const {
    module_->add(module_, ILK_RECORD_INLINE_NAMESPACE, name, nullptr, 0);
    return *this;
  }

  /// Lists something that is left out, for Module::skipped. The reason must last for ever.
  const ModuleBuilder& skipped(const char* name, const char* reason) const {
    module_->add(module_, ILK_RECORD_SKIPPED, name, reason, 0);
    return *this;
  }

  /// Where the records go, for code that emits its own.
  [[nodiscard]] IlkScope* scope() const { return module_; }

#ifdef __cpp_impl_reflection
  /// Describes all that is public in a class, an enum or a namespace, or one function. A template instance comes
  /// with the operators that apply to it, and an alias of it names it.
  ///
  /// A Selection is a class with any of these, each a `static constexpr std::string_view` array:
  /// - `headers` and `folders`: only what is declared in these files or under these folders, spelled as in `__FILE__`;
  /// - `namespaces`: only what is in these;
  /// - `excluded`: the qualified names of types, namespaces and members to leave out.
  /// It may also have an ILK_USING for each name that a using-declaration brings in.
  template <std::meta::info entity, class Selection = void>
  const ModuleBuilder& reflect() const;

  /// Describes what Selection picks from every namespace.
  template <class Selection>
  const ModuleBuilder& reflect() const;

  /// Describes the instance of a function template, in a namespace or a class, that a call with the parameters of
  /// `Signature` would choose. Its result is deduced.
  ///
  ///     m.instance<^^glm, void(glm::vec3, glm::vec3)>(ILK_TEMPLATE(dot));
  template <std::meta::info scope, class Signature, class Spelled>
  const ModuleBuilder& instance(const Spelled& name) const;

  /// Describes `+`, `-`, `*` and `/` between two template instances, where they apply.
  template <std::meta::info left, std::meta::info right, class Selection = void>
  const ModuleBuilder& operators() const;
#endif

 private:
  IlkScope* module_;
};

namespace detail {

template <void (*block)(ModuleBuilder&)>
void run_block(IlkScope* module) {
  ModuleBuilder builder(module);
  block(builder);
}

}  // namespace detail
}  // namespace ilk

ILK_DETAIL_END_DESCRIBING
