// The operators that reflection does not list: hidden friends, and templates. Each is found by trying it.
#pragma once

#include <iosfwd>

#include <ilk/describe/cxx26/deduced.hpp>
#include <ilk/describe/cxx26/inherited.hpp>
#include <ilk/describe/cxx26/omissions.hpp>

ILK_DETAIL_BEGIN_DESCRIBING

namespace ilk::detail::cxx26 {

// An operator is `declared` if some function provides it, which a conversion to a built-in type does not.
// clang-format off
#define ILK_DETAIL_BINARY(Name, symbol)                                                                     \
  struct Name {                                                                                             \
    static constexpr const char* name = "operator" #symbol;                                                 \
    template <class Left, class Right>                                                                      \
    static constexpr bool declared = requires(Left left, Right right) { operator symbol(left, right); } ||  \
                                     requires(Left left, Right right) { left.operator symbol(right); };     \
    template <class Left, class Right>                                                                      \
    auto operator()(Left&& left, Right&& right) const ILK_DETAIL_RETURNS(left symbol right)                 \
  }
#define ILK_DETAIL_UNARY(Name, symbol)                                                                      \
  struct Name {                                                                                             \
    static constexpr const char* name = "operator" #symbol;                                                 \
    template <class Operand>                                                                                \
    static constexpr bool declared = requires(Operand operand) { operator symbol(operand); };               \
    template <class Operand>                                                                                \
    auto operator()(Operand&& operand) const ILK_DETAIL_RETURNS(symbol operand)                             \
  }
ILK_DETAIL_BINARY(Equal, ==);       ILK_DETAIL_BINARY(NotEqual, !=);        ILK_DETAIL_BINARY(ThreeWay, <=>);
ILK_DETAIL_BINARY(Less, <);         ILK_DETAIL_BINARY(LessOrEqual, <=);
ILK_DETAIL_BINARY(Greater, >);      ILK_DETAIL_BINARY(GreaterOrEqual, >=);
ILK_DETAIL_BINARY(Plus, +);         ILK_DETAIL_BINARY(PlusAssign, +=);
ILK_DETAIL_BINARY(Minus, -);        ILK_DETAIL_BINARY(MinusAssign, -=);     ILK_DETAIL_UNARY(Negate, -);
ILK_DETAIL_BINARY(Times, *);        ILK_DETAIL_BINARY(TimesAssign, *=);
ILK_DETAIL_BINARY(Divide, /);       ILK_DETAIL_BINARY(DivideAssign, /=);    ILK_DETAIL_BINARY(Modulo, %);
ILK_DETAIL_BINARY(BitAnd, &);       ILK_DETAIL_BINARY(BitOr, |);
ILK_DETAIL_BINARY(BitXor, ^);       ILK_DETAIL_UNARY(Complement, ~);
ILK_DETAIL_BINARY(ShiftLeft, <<);   ILK_DETAIL_BINARY(ShiftRight, >>);
#undef ILK_DETAIL_BINARY
#undef ILK_DETAIL_UNARY
// clang-format on

/// An operand that leads look-up to the friends of its class. No template deduces the class from it, and a template
/// is what may be declared for a class and yet not compile.
template <class Reference>
struct Disguised {
  operator Reference() const;
};

template <class Operator, class... Operands>
concept Declared = Operator::template declared<Operands...>;

template <class Operator, class... Operands>
concept Usable = Accepts<Operator, Operands...> && !result_obstacle(dealias(^^ResultOf<Operator, Operands...>));

/// One overload of an operator.
template <class Operator, class... Operands>
struct Operation {
  static constexpr const char* name = Operator::name;

  ILK_INLINE static void add(IlkScope* module, const char* qualified) {
    add_deduced<Operator, void, ResultOf<Operator, Operands...>, Operands...>(module, qualified, ILK_FLAG_DEDUCED);
  }
};

/// Few classes have such operators, so this is all that most are asked.
template <class T, class Operand = Disguised<const T&>>
concept HasFriendlyOperators = requires(Operand operand) { operator==(operand, operand); } ||
                               requires(Operand operand) { operator<(operand, operand); } ||
                               requires(Operand operand) { operator<=>(operand, operand); } ||
                               requires(Operand operand) { operator+(operand, operand); } ||
                               requires(Operand operand) { operator*(operand, operand); } ||
                               requires(std::ostream& stream, Operand operand) { operator<<(stream, operand); } ||
                               requires(const T& object) { object.operator<=>(object); };

/// Lists the Operations of one class.
class OperatorSearch {
 public:
  /// Templates are tried only for an instance that was asked for by name.
  consteval OperatorSearch(info type, bool with_templates)
      : type_(type), self_(add_lvalue_reference(add_const(type))), with_templates_(with_templates) {}

  consteval Elements own() {
    add_comparisons();
    const info element = element_type();
    const bool has_bits = !is_floating_point_type(element);  // A template may offer them anyway, and not compile.
    add_arithmetic(self_, has_bits);
    if (!is_void_type(element)) add_arithmetic(element, has_bits);
    // clang-format off
    add(^^Negate, {self_});
    if (has_bits) add(^^Complement, {self_});
    add(^^ShiftLeft, {^^std::ostream&, self_});
    add(^^ShiftRight, {^^std::istream&, add_lvalue_reference(type_)});
    with_templates_ = false;  // A template would take every number.
    for (const info number : {^^int, ^^long, ^^unsigned long, ^^float, ^^double}) {
      if (number != element) add_arithmetic(number, has_bits);
    }
    // clang-format on
    return keep_list(elements(found_));
  }

  /// Those whose right operand is another class.
  consteval Elements with(info other) {
    for (const info each : {^^Plus, ^^Minus, ^^Times, ^^Divide})
      add(each, {self_, add_lvalue_reference(add_const(other))});
    return keep_list(elements(found_));
  }

 private:
  using List = std::initializer_list<info>;

  /// The number that an instance is made of, or void.
  consteval info element_type() const {
    if (!with_templates_) return ^^void;
    for (const info argument : template_arguments_of(type_)) {
      if (is_type(argument) && is_arithmetic_type(argument)) return dealias(argument);
    }
    return ^^void;
  }

  consteval void add_comparisons() {
    const bool has_equal = is_declared(^^Equal,
                                       {
                                           self_, self_}) ||
                           is_member(^^Equal);
    const bool has_order = is_declared(^^ThreeWay,
                                       {
                                           self_, self_}) ||
                           is_member(^^ThreeWay);
    for (const info each : {^^Equal, ^^NotEqual}) add(each, {self_, self_}, has_equal);
    for (const info each : {^^Less, ^^LessOrEqual, ^^Greater, ^^GreaterOrEqual}) add(each, {self_, self_}, has_order);
  }

  /// Whether the class itself declares this comparison, from which C++20 makes others.
  consteval bool is_member(info comparison) const {
    const auto which = comparison == ^^Equal ? meta::operators::op_equals_equals : meta::operators::op_spaceship;
    for (const info member : members_of(type_, meta::access_context::unprivileged())) {
      if (is_operator_function(member) && operator_of(member) == which) return true;
    }
    return false;
  }

  /// A template for `+=` often takes anything, so it is trusted only where `+` works.
  consteval void add_arithmetic(info other, bool with_bits) {
    const info pairs[][2] = {
        {^^Plus, ^^PlusAssign}, {^^Minus, ^^MinusAssign}, {^^Times, ^^TimesAssign}, {^^Divide, ^^DivideAssign}};
    for (const auto& [plain, assigning] : pairs) {
      if (add(plain, {self_, other})) add(assigning, {add_lvalue_reference(type_), other});
      if (other != self_) add(plain, {other, self_});
    }
    if (!with_bits) return;
    for (const info each : {^^Modulo, ^^BitAnd, ^^BitOr, ^^BitXor, ^^ShiftLeft, ^^ShiftRight})
      add(each, {self_, other});
  }

  consteval bool is_declared(info which, List operands) const {
    ArgumentList arguments{1, {which}};
    for (const info operand : operands) {
      const bool is_own = remove_cvref(operand) == type_;
      const bool stays = with_templates_ || (!is_own && !is_arithmetic_type(operand));
      const info disguise = is_own ? ^^Disguised : ^^Exactly;
      arguments.add(stays ? operand : substitute(disguise, {operand}));
    }
    return extract<bool>(arguments.substitute_into(^^Declared));
  }

  consteval bool add(info which, List operands, bool is_implied = false) {
    ArgumentList arguments{1, {which}};
    for (const info operand : operands) arguments.add(operand);
    if ((!is_implied && !is_declared(which, operands)) || !extract<bool>(arguments.substitute_into(^^Usable)))
      return false;
    found_.push_back(arguments.substitute_into(^^Operation));
    return true;
  }

  info type_;
  info self_;
  bool with_templates_;
  std::vector<info> found_;
};

consteval Elements list_operators(info left, info right) {
  OperatorSearch search(left, has_template_arguments(left) || right != left);
  return right == left ? search.own() : search.with(right);
}

template <class Left, class Right>
constexpr Elements operators_of = list_operators(dealias(^^Left), dealias(^^Right));

/// An operator that is no member belongs to the namespace around its operand.
consteval std::string operator_name(info type, const char* name) {
  while (!is_namespace(type)) type = parent_of(type);
  return scope_prefix(type) + name;
}

template <class Selection>
consteval const char* operator_omission(const char* name, [[maybe_unused]] Ticket ticket) {
  if (Filter::lists(filter_of<Selection>.excluded, name)) return excluded_reason;
  if constexpr (Retried<Selection>) {
    for (const Omission& omitted : Selection::omissions) {
      if (omitted.name.empty() ? omitted.ticket == ticket : omitted.name == name) return omitted.reason;
    }
  }
  return nullptr;
}

template <class Selection, class T, class Found, Ticket ticket>
ILK_INLINE void add_operator(IlkScope* module) {
  constexpr const char* name = keep_text(operator_name(dealias(^^T), Found::name));
  if constexpr (constexpr const char* reason = operator_omission<Selection>(name, ticket); reason != nullptr) {
    module->add(module, ILK_RECORD_SKIPPED, name, reason, 0);
  } else {
    Found::add(module, name);
  }
}

/// The function of a deferred record in a module's scope.
template <class Selection, class Left, class Right>
[[gnu::cold, gnu::noinline]] void add_operators([[maybe_unused]] IlkScope* module, const void*) {
  template for (constexpr info operation : operators_of<Left, Right>) {
    add_operator<Selection, Left, typename[:operation:], first_ticket<Selection, operation>>(module);
  }
}

template <class Selection, class Left, class Right = Left>
ILK_INLINE void defer_operators(IlkScope* module) {
  if constexpr (operators_of<Left, Right>.size() != 0) {
    constexpr void (*emit)(IlkScope*, const void*) = &add_operators<Selection, Left, Right>;
    module->add(module, ILK_RECORD_DEFERRED, nullptr, nullptr, reinterpret_cast<IlkWord>(emit));
  }
}

}  // namespace ilk::detail::cxx26

ILK_DETAIL_END_DESCRIBING
