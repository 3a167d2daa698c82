// The hit path of a call: arguments that only need loading go straight to the thunk of a plan that `call` has made.
// At any doubt it declines, and `call` then converts the value or says what is wrong with it.
#include "function.hpp"

#include "classes.hpp"
#include "foreign.hpp"
#include "numbers.hpp"

namespace ilk::python {

struct DirectCall {
  static constexpr std::size_t max_arguments = 12;
  static constexpr std::size_t max_texts = 4;

  struct Argument {
    enum class Way : std::uint8_t { number, object, null, enumerator, c_string, string_view, string };

    PyTypeObject* python_class;
    Way way;
    std::uint8_t position;  // Of its word. The receiver's is the first.
    NumberForm number;
    std::uintptr_t tag;
    std::ptrdiff_t offset;
  };

  DirectCall* next;
  PyObject* names;  // The plan keeps them.
  std::size_t positional;
  std::size_t count;
  IlkThunk thunk;
  std::uint8_t first_word;  // A free operator takes its receiver as an argument.
  std::uint8_t word_count;
  Kind result;         // `opaque` unless the thunk's word is the whole of it.
  bool is_plain;       // It has no text, and the result is a word.
  bool may_view_text;  // The result may point into a C string that it was given.
  bool is_free;        // It has no object from which to tell whether it may call back.
  bool takes_objects;
  Argument arguments[max_arguments];
  std::shared_ptr<const Plan> plan;
};

namespace {

using DirectWay = DirectCall::Argument::Way;

[[gnu::noinline]] char* find_unsettled(Instance& instance) noexcept try {
  if (python_objects_held && (instance.link != Link::settled || instance.may_call_back)) return nullptr;
  char* address = find_address(instance);
  if (address && address != instance.listed_at) list(instance, View(instance.value));
  return address;
} catch (const std::exception&) {
  return nullptr;
}

/// Room for the text arguments of one call.
class Texts {
 public:
  Texts() {}  // NOLINT(modernize-use-equals-default): the union's members begin only when they are used.
  Texts(const Texts&) = delete;
  ~Texts() { std::destroy_n(strings_, string_count_); }

  bool pass(DirectWay way, PyObject* object, IlkWord& word) {
    const bool is_ascii = PyUnicode_IS_COMPACT_ASCII(object);
    Py_ssize_t size = PyUnicode_GET_LENGTH(object);
    const char* bytes =
        is_ascii ? static_cast<const char*>(PyUnicode_DATA(object)) : PyUnicode_AsUTF8AndSize(object, &size);
    if (!bytes) return PyErr_Clear(), false;
    const void* passed = bytes;
    if (way == DirectWay::string) {
      passed = std::construct_at(strings_ + string_count_, bytes, size);
      ++string_count_;
    } else if (way == DirectWay::string_view) {
      passed = std::construct_at(views_ + view_count_++, bytes, size);
    } else if (std::strlen(bytes) != static_cast<std::size_t>(size)) {
      return false;
    }
    word = reinterpret_cast<IlkWord>(passed);
    return true;
  }

 private:
  std::size_t string_count_ = 0;
  std::size_t view_count_ = 0;
  union {
    std::string strings_[DirectCall::max_texts];
  };
  union {
    std::string_view views_[DirectCall::max_texts];
  };
};

/// Without `may_search`, it declines an instance whose address is not at hand.
ILK_INLINE bool pass_instance(const DirectCall::Argument& wanted, PyObject* object, IlkWord& word, bool may_search) {
  Instance& instance = instance_at(object);
  if ((instance.value.tag & ~(Raw::counted | Raw::indirect)) != wanted.tag) return false;
  char* address = nullptr;
  const bool is_ready = instance.link == Link::settled && !instance.is_unlisted && !instance.may_call_back;
  if (ILK_LIKELY(is_ready) ? !instance.value.locate(address) : !may_search || !(address = find_unsettled(instance)))
    return false;
  word = reinterpret_cast<IlkWord>(address + wanted.offset);
  return true;
}

template <class PassText>
ILK_INLINE bool pass_directly(const DirectCall& direct, PyObject* const* arguments, IlkWord* words,
                              PassText pass_text) {
  for (std::size_t at = 0; at < direct.count; ++at) {
    const DirectCall::Argument& wanted = direct.arguments[at];
    PyObject* object = arguments[at];
    IlkWord& word = words[wanted.position];
    if (Py_TYPE(object) != wanted.python_class) return false;
    if (wanted.way == DirectWay::number) {
      if (!ILK_LIKELY(wanted.number.load(object, word))) return false;
    } else if (wanted.way == DirectWay::object) {
      if (!pass_instance(wanted, object, word, true)) return false;
    } else if (wanted.way == DirectWay::null) {
      word = 0;
    } else if (wanted.way == DirectWay::enumerator) {
      word = PyLong_AsUnsignedLongLongMask(object) & wanted.tag;
    } else if (!pass_text(wanted.way, object, word)) {
      return false;
    }
  }
  return true;
}

ILK_INLINE IlkWord run_thunk(const DirectCall& direct, const IlkWord* words) {
  return direct.thunk(reinterpret_cast<void*>(words[0]), words + direct.first_word, direct.word_count, nullptr);
}

/// The entry point of a function whose first direct call is the commonest sort: a few numbers in their order, after
/// the receiver of a method. It is `call_function` with its loops unrolled.
template <bool is_method, std::size_t numbers>
PyObject* call_with_numbers(PyObject* callable, PyObject* const* arguments, std::size_t count, PyObject* names) {
  const DirectCall& direct = *function_at(callable).direct_calls;
  IlkWord words[numbers + 1] = {};
  const auto has_class = [&](std::size_t at) { return Py_TYPE(arguments[at]) == direct.arguments[at].python_class; };
  bool fits = !names && !is_turn_contested &&
              static_cast<std::size_t>(PyVectorcall_NARGS(count)) == is_method + numbers &&
              (is_method ? has_class(0) && pass_instance(direct.arguments[0], arguments[0], words[0], false)
                         : !python_objects_held.load(std::memory_order_relaxed));
#pragma GCC unroll 4
  for (std::size_t at = is_method; at != is_method + numbers; ++at)
    fits = fits && has_class(at) && direct.arguments[at].number.load(arguments[at], words[at + !is_method]);
  if (!ILK_LIKELY(fits)) return call_function(callable, arguments, count, names);
  Activity::note();
  return raising_in_python([&] {
    const IlkWord result = direct.thunk(reinterpret_cast<void*>(words[0]), words + 1, numbers, nullptr);
    return Owned::adopt(number_from_word(direct.result, result));
  });
}

/// What to enter a function by if `direct` is its first direct call.
vectorcallfunc entry_for(const DirectCall& direct, bool is_method) {
  static constexpr vectorcallfunc entries[2][4] = {
      {call_with_numbers<false, 0>, call_with_numbers<false, 1>, call_with_numbers<false, 2>,
       call_with_numbers<false, 3>},
      {call_with_numbers<true, 0>, call_with_numbers<true, 1>, call_with_numbers<true, 2>, call_with_numbers<true, 3>}};
  const auto given = std::span(direct.arguments, direct.count).subspan(is_method);
  const auto is_number = [](const DirectCall::Argument& each) { return each.way == DirectWay::number; };
  const bool is_common = direct.is_plain && !direct.names && direct.first_word == 1 && direct.is_free != is_method &&
                         given.size() < std::size(entries[0]) && std::ranges::all_of(given, is_number);
  return is_common ? entries[is_method][given.size()] : call_function;
}

void keep_viewed_text(Instance& handle, const DirectCall& direct, PyObject* const* arguments) {
  for (std::size_t at = 0; at < direct.count; ++at) {
    if (direct.arguments[at].way != DirectWay::c_string) continue;
    const std::string_view text = text_in(arguments[at]);
    if (points_into(View(handle.value), text.data(), text.size()))
      keep_at(&handle, arguments[at], false, arguments[at]);
  }
}

/// False if the arguments are not those of `direct`. With `may_wait`, it lets go of the GIL as `call` does.
[[gnu::noinline]] bool call_with_more(const DirectCall& direct, PyObject* const* arguments, bool may_wait,
                                      Owned& result) {
  IlkWord words[DirectCall::max_arguments + 1];
  words[0] = 0;
  Texts texts;
  const auto pass_text = [&](DirectWay way, PyObject* object, IlkWord& word) { return texts.pass(way, object, word); };
  if (!pass_directly(direct, arguments, words, pass_text)) return false;
  const Plan& plan = *direct.plan;
  const auto run = [&](auto call) {
    const HoldingTurn turn(may_wait ? &plan.choice.overload() : nullptr);
    return call();
  };
  if (direct.result != Kind::opaque) {
    result = Owned::adopt(number_from_word(direct.result, run([&] { return run_thunk(direct, words); })));
    return true;
  }

  Value value = run([&] { return plan.choice.call_with_words(words); }).value();
  const std::size_t skipped = plan.receiver_key != 0;
  const Overload& overload = plan.choice.overload();
  const Sources sources{overload.is_static ? nullptr : &instance_at(arguments[0]),
                        {arguments + skipped, direct.count - skipped},
                        plan.result_borrows};
  result = overload.is_constructor() ? made_here(std::move(value)) : to_python(std::move(value), sources);
  if (Instance* handle = direct.may_view_text ? as_instance(result.get()) : nullptr)
    keep_viewed_text(*handle, direct, arguments);
  return true;
}

[[gnu::noinline]] bool are_same_names(PyObject* a, PyObject* b) noexcept {
  return a && b && Py_SIZE(a) == Py_SIZE(b) &&
         std::equal(PySequence_Fast_ITEMS(a), PySequence_Fast_ITEMS(a) + Py_SIZE(a), PySequence_Fast_ITEMS(b));
}

[[gnu::noinline]] Owned call_by_plan(Function& function, PyObject* const* arguments, std::size_t count,
                                     PyObject* names) {
  const std::span<PyObject* const> all = all_arguments(arguments, count, names);
  Instance* first = PyVectorcall_NARGS(count) != 0 ? as_instance(all[0]) : nullptr;
  const auto& overloads = function.state->overloads;
  const auto takes_object = [](const Overload* each) { return !each->is_static; };
  // Where only some overloads are static, an object of another class is an argument of one of those.
  const bool is_method = first && std::ranges::any_of(overloads, takes_object) &&
                         (std::ranges::all_of(overloads, takes_object) || view_of(*first).is_a(*overloads[0]->owner));
  return call(function, {is_method ? first : nullptr, all.subspan(is_method), names});
}

std::optional<DirectCall::Argument> direct_object(Instance& instance, const Type& type, bool is_copied) {
  const std::optional<std::ptrdiff_t> offset = fixed_offset(instance.type(), type);
  if (!offset || instance.type().is_scalar() || instance.type().is_run_time_class() ||
      !is_native(Py_TYPE(instance.object())) || (is_copied && !(type.lifecycle().flags & ILK_TRIVIAL_COPY)))
    return std::nullopt;
  return {{Py_TYPE(instance.object()),
           DirectWay::object,
           0,
           {},
           instance.value.tag & ~(Raw::counted | Raw::indirect),
           *offset}};
}

std::optional<DirectCall::Argument> direct_argument(const Passage& passage, PyObject* object) {
  const auto [type, passing] = static_cast<const PassedType&>(*passage.parameter);
  const Sorted sorted = sort_of(object);
  const auto by = [&](DirectWay way, NumberForm form = {}, std::uintptr_t tag = 0) {
    return DirectCall::Argument{Py_TYPE(object), way, 0, form, tag, 0};
  };
  if (passage.way != Passage::Way::natural || passage.is_kept || passage.parameter->metadata->has_range())
    return std::nullopt;
  if (sorted.sort == Sort::instance) {
    const bool is_pointer = is_raw_pointer(*type) && passing == Passing::value;
    const bool may_change = is_pointer ? !type->is_elem_const() : passing == Passing::reference;
    if (may_change && is_container(*sorted.type)) return std::nullopt;
    return direct_object(instance_at(object), is_pointer ? *type->elem() : *type,
                         !is_pointer && (passing == Passing::value || passing == Passing::rvalue_reference));
  }
  if (PyUnicode_CheckExact(object) && *type == type_of<std::string>()) return by(DirectWay::string);
  if (PyUnicode_CheckExact(object) && *type == type_of<std::string_view>()) return by(DirectWay::string_view);
  if (passing != Passing::value) return std::nullopt;
  if (*type == type_of<const char*>() && PyUnicode_CheckExact(object)) return by(DirectWay::c_string);
  if (sorted.sort == Sort::none && (is_raw_pointer(*type) || *type == type_of<const char*>()))
    return by(DirectWay::null);
  if (sorted.type == type) return by(DirectWay::enumerator, {}, ~IlkWord{0} >> (64 - 8 * type->size()));
  if (sorted.sort == Sort::int64 || sorted.sort == Sort::uint64 ||
      (sorted.sort == Sort::real && !PyFloat_CheckExact(object)))
    return std::nullopt;
  const std::optional<NumberForm> form = NumberForm::between(Py_TYPE(object), *type);
  return form ? std::optional(by(DirectWay::number, *form)) : std::nullopt;
}

}  // namespace

void offer_direct_call(Function& function, const std::shared_ptr<const Plan>& plan, const CallArguments& arguments) {
  const Overload& overload = plan->choice.overload();
  const std::size_t skipped = arguments.receiver != nullptr;
  const std::size_t given = arguments.values.size();
  if (given + skipped > DirectCall::max_arguments || plan->releases_gil.value_or(false) ||
      plan->choice.word_count() != given || plan->choice.checks_lengths())
    return;

  auto direct = std::make_unique<DirectCall>();
  if (arguments.receiver) {
    const auto receiver =
        direct_object(*arguments.receiver, *overload.owner, !overload.is_static && overload.receiver == Passing::value);
    if (!receiver) return;
    direct->arguments[0] = *receiver;
  }
  std::size_t text_count = 0;
  bool has_string = false;
  for (std::size_t at = 0; at < given; ++at) {
    std::optional<DirectCall::Argument> argument = direct_argument(plan->passages[at], arguments.values[at]);
    if (!argument || plan->passages[at].parameter->passing == Passing::rvalue_reference) return;
    argument->position = static_cast<std::uint8_t>(plan->passages[at].parameter - overload.parameters.data() + 1);
    direct->arguments[skipped + at] = *argument;
    text_count += argument->way >= DirectWay::c_string;
    direct->takes_objects |= argument->way == DirectWay::object;
    has_string |= argument->way >= DirectWay::string_view;
  }
  const auto [result, passing] = overload.result;
  const bool is_handle = is_class(*result) && !result->lifecycle().destroy && holds_pointers(*result);
  const bool result_borrows =
      passing != Passing::value || is_handle || (result->is_borrowing() && result->kind() != Kind::string);
  // A reference might be to one of the temporaries, or to a default argument, which only ilk's own call can tell.
  if (text_count > DirectCall::max_texts || (result_borrows && has_string)) return;

  const bool is_word = passing == Passing::value && result->kind() <= Kind::float64;
  direct->names = plan->names.get();
  direct->count = given + skipped;
  direct->positional = direct->count - arguments.name_count();
  direct->thunk = overload.thunk;
  direct->first_word = !overload.is_free_operator;
  direct->word_count = static_cast<std::uint8_t>(given + overload.is_free_operator);
  direct->result = is_word ? result->kind() : Kind::opaque;
  direct->is_plain = is_word && text_count == 0;
  direct->may_view_text = is_handle && passing == Passing::value && text_count != 0;
  direct->is_free = overload.is_static && !overload.is_constructor() && !plan->releases_gil.has_value();
  direct->plan = plan;
  if (!function.direct_calls && function.vectorcall == call_function) function.vectorcall = entry_for(*direct, skipped);
  DirectCall** last = &function.direct_calls;
  while (*last) last = &(*last)->next;
  *last = direct.release();
}

void free_direct_calls(Function& function) noexcept {
  while (function.direct_calls) delete std::exchange(function.direct_calls, function.direct_calls->next);
}

PyObject* call_function(PyObject* callable, PyObject* const* arguments, std::size_t count, PyObject* names) {
  Function& function = function_at(callable);
  return guarded([&] {
    for (const DirectCall* direct = function.direct_calls; direct; direct = direct->next) {
      if (direct->positional != static_cast<std::size_t>(PyVectorcall_NARGS(count))) continue;
      if (!ILK_LIKELY(direct->names == names) && !are_same_names(direct->names, names)) continue;
      const bool may_wait = !ILK_LIKELY(!python_objects_held.load(std::memory_order_relaxed)) && direct->is_free;
      if (may_wait && direct->takes_objects) continue;  // They need pinning.
      if (ILK_LIKELY(direct->is_plain && !may_wait)) {
        IlkWord words[DirectCall::max_arguments + 1];
        words[0] = 0;
        if (pass_directly(*direct, arguments, words, [](auto&&...) { return false; }))
          return Owned::adopt(number_from_word(direct->result, run_thunk(*direct, words)));
      } else if (Owned result; call_with_more(*direct, arguments, may_wait, result)) {
        return result;
      }
    }
    return call_by_plan(function, arguments, count, names);
  });
}

}  // namespace ilk::python
