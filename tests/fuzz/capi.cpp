// The input chooses a sequence of calls to the C API and their arguments. The calls keep the rules of ownership, and
// are otherwise as wrong as they like: null handles, values of other kinds, unknown names, positions out of range.
#include <sanitizer/lsan_interface.h>

#include <array>
#include <bit>

#include <ilk/ilk.h>

#include "model.hpp"

using fuzz::require;

namespace {

constexpr std::array member_names = {
    "on",     "tiny",     "big",      "hp",          "team",      "name",      "code",    "at",   "at.x",
    "pair",   "path",     "bits",     "bytes",       "words",     "marks",     "bag",     "rows", "goal",
    "either", "both",     "phase",    "wait",        "when",      "shape",     "kids",    "any",  "heal",
    "count",  "place",    "take",     "label",       "amount",    "x",         "",        "\xff", "blue",
    "__eq__", "__init__", "__call__", "__getattr__", "__class__", "__bases__", "__hash__"};
constexpr std::array type_names = {"fuzz::Node", "fuzz::Point", "fuzz::Shape", "fuzz::Ring", "fuzz::Team",  "int32",
                                   "uint8",      "double",      "bool",        "any",        "std::string", "nothing"};

bool give_first_argument(void*, const IlkType*, const IlkArguments* arguments, IlkValue* result, IlkError** error) {
  if (arguments->count == 0) *error = ilk_error_create(ILK_ERROR_WRONG_ARGUMENTS, "it needs an argument");
  return arguments->count != 0 && ilk_value_copy(arguments->values[0], result, error);
}

class Caller {
 public:
  explicit Caller(std::span<const std::uint8_t> input) : input_(input) {}
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() {
    for (const IlkValue held : pool_) ilk_value_release(held);
  }

  /// Makes one call. A failure must come with an error that has a message, and a success with none.
  void step() {
    const bool succeeded = (this->*pick(std::array{&Caller::make, &Caller::derive, &Caller::ask, &Caller::change}))();
    require(succeeded == (error_ == nullptr), "a call fails exactly when it gives an error");
    require(succeeded || ilk_error_write_message(error_, nullptr, 0) > 0, "an error has a message");
    ilk_error_release(std::exchange(error_, nullptr));
    if (out_.tag) ilk_value_release(std::exchange(pool_.at(below(pool_.size())), std::exchange(out_, {})));
  }

  [[nodiscard]] bool is_finished() const { return input_.empty(); }
  /// Whether a counted value may have been stored in another, which can make a cycle that nothing frees.
  [[nodiscard]] bool has_linked() const { return has_linked_; }

 private:
  std::size_t below(std::size_t limit) {
    return input_.empty() ? 0 : std::exchange(input_, input_.subspan(1))[0] % limit;
  }
  template <class T, std::size_t size>
  T pick(const std::array<T, size>& choices) {
    return choices.at(below(size));
  }

  std::uint64_t bits() { return below(256) << 56 | below(256) << 48 | below(256); }
  IlkValue value() { return pick(pool_); }
  IlkText name() { return ilk_text(pick(member_names)); }
  std::size_t position() { return below(8) == 0 ? SIZE_MAX - below(2) : below(5); }

  IlkValue item() {
    const IlkValue chosen = below(4) == 0 ? ilk_value_as_movable(value()) : value();
    has_linked_ |= (chosen.tag & ILK_TAG_COUNTED) != 0;
    return chosen;
  }

  const IlkType* type() {
    if (below(2) == 0) return ilk_get_type(pick(type_names), nullptr);
    const IlkValue chosen = value();
    return ilk_value_as_class(chosen) ? ilk_value_as_class(chosen) : ilk_value_get_type(chosen);
  }

  const IlkArguments* arguments() {
    const std::size_t count = below(4);
    for (std::size_t index = 0; index < count; ++index) argument_values_.at(index) = item();
    argument_name_ = name();
    arguments_ = {argument_values_.data(), count, &argument_name_, below(4) == 0 ? 1U : 0U};
    return &arguments_;
  }

  bool give(IlkValue made) { return out_ = made, true; }
  bool give(IlkObject* made) {
    out_ = ilk_value_retain(ilk_object_get_value(made));
    ilk_object_release(made);
    return made != nullptr;
  }

  /// Calls `use` with the object of some value, or with null.
  template <class Use>
  bool with_object(Use use) {
    IlkObject* object = ilk_value_copy_object(value(), nullptr);
    const bool succeeded = use(object);
    ilk_object_release(object);
    return succeeded;
  }

  bool make_class() {
    const std::array bases = {type(), type()};
    const IlkAttribute attribute = {name().data, item()};
    const IlkSlot slot = {name().data, type()};
    const std::size_t slots = below(2);
    const IlkClassDefinition definition = {
        "Made", bases.data(), below(3), &attribute, below(2), slots ? &slot : nullptr, slots, nullptr};
    const IlkType* made = ilk_class_create(&definition, &error_);
    if (made) give(ilk_value_retain(ilk_class_as_value(made)));
    ilk_class_release(made);
    return made != nullptr;
  }

  bool make() {
    switch (below(15)) {
      case 0:
        return give(ilk_int32(static_cast<int>(below(400)) - 50));
      case 1:
        return give(ilk_uint64(bits()));
      case 2:
        return give(ilk_double(std::bit_cast<double>(bits())));
      case 3:
        return give(pick(std::array{ilk_null(), ilk_void(), ilk_bool(true), ilk_c_string(nullptr)}));
      case 4:
        return ilk_value_create_text(name(), &out_, &error_);
      case 5:
        return give(ilk_string_create(name(), &error_));
      case 6:
        return give(ilk_string_create_mutable(name(), &error_));
      case 7:
        return give(ilk_data_create("bytes", below(6), &error_));
      case 8:
        return give(ilk_array_create(argument_values_.data(), arguments()->count, &error_));
      case 9:
        return give(ilk_dict_create(&error_));
      case 10:
        return ilk_method_create(give_first_argument, nullptr, nullptr, &out_, &error_);
      case 11:
        return ilk_property_create(value(), value(), ilk_void(), &out_, &error_);
      case 12:
        return make_class();
      case 13:
        return ilk_value_create(ilk_get_type("fuzz::Node", nullptr), nullptr, &out_, &error_);
      default:
        return ilk_value_create(type(), arguments(), &out_, &error_);
    }
  }

  bool derive() {
    IlkValue lent{};
    switch (below(15)) {
      case 0:
        return ilk_value_copy(value(), &out_, &error_);
      case 1:
        return ilk_value_deep_copy(value(), &out_, &error_);
      case 2:
        return ilk_value_copy_as(value(), type(), &out_, &error_);
      case 3:
        return ilk_value_copy_cast(value(), type(), &out_, &error_);
      case 4:
        return ilk_value_copy_converted(value(), type(), &out_, &error_);
      case 5:
        return ilk_value_copy_attr(value(), name(), &out_, &error_);
      case 6:
        return ilk_type_copy_attr(type(), name(), &out_, &error_);
      case 7:
        return ilk_value_get_index(value(), position(), &lent, &error_) && ilk_value_copy(lent, &out_, &error_);
      case 8:
        return ilk_value_get_entry(value(), value(), &lent, &error_) && ilk_value_copy(lent, &out_, &error_);
      case 9:
        return ilk_value_get_elem(value(), &lent, &error_) && ilk_value_copy(lent, &out_, &error_);
      case 10:
        return give(ilk_value_retain(ilk_value_as_read_only(value())));
      case 11:
        return give(ilk_value_copy_description(value(), &error_));
      case 12:
        return with_object([&](IlkObject* object) { return give(ilk_object_copy_frozen(object, &error_)); });
      case 13:
        return with_object([&](IlkObject* object) { return give(ilk_object_copy_mutable(object, &error_)); });
      default:
        return ilk_super_copy_attr(type(), value(), name(), &out_, &error_);
    }
  }

  bool iterate() {
    IlkIterator* iterator = ilk_iterator_create(value(), &error_);
    IlkValue key{};
    IlkValue element{};
    while (ilk_iterator_next(iterator, &key, &element)) ilk_value_is_zero(element, nullptr, nullptr);
    ilk_iterator_release(iterator);
    return iterator != nullptr;
  }

  bool compare_deeply() {
    const std::array both = {value(), value()};
    bool are_equal = false;
    std::array<std::uint64_t, 2> hashes{};
    if (!ilk_value_deep_equal(both[0], both[1], &are_equal, &error_)) return false;
    if (!ilk_value_deep_hash(both[0], hashes.data(), &error_) || !ilk_value_deep_hash(both[1], &hashes[1], &error_))
      return false;
    require(!are_equal || hashes[0] == hashes[1], "equal values hash alike");
    return true;
  }

  bool ask() {
    switch (below(7)) {
      case 0:
        return iterate();
      case 1:
        return compare_deeply();
      case 2:
        return ilk_value_equal(value(), value(), nullptr, &error_);
      case 3:
        return ilk_value_contains(value(), value(), nullptr, &error_);
      case 4:
        return ilk_value_to_int32(value(), nullptr, &error_);
      case 5:
        return with_object([&](IlkObject* object) { return ilk_object_hash(object, nullptr, &error_); });
      default:
        return with_object([&](IlkObject* a) {
          return with_object([&](IlkObject* b) { return ilk_object_equal(a, b, nullptr, &error_); });
        });
    }
  }

  bool change() {
    switch (below(17)) {
      case 0:
        return ilk_value_set_attr(value(), name(), item(), &error_);
      case 1:
        return ilk_value_assign(value(), item(), &error_);
      case 2:
        return ilk_value_call(value(), name(), arguments(), &out_, &error_);
      case 3:
        return ilk_value_invoke(value(), arguments(), &out_, &error_);
      case 4:
        return ilk_value_set_index(value(), position(), item(), &error_);
      case 5:
        return ilk_value_append(value(), item(), &error_);
      case 6:
        return ilk_value_set_length(value(), position(), &error_);
      case 7:
        return ilk_value_put(value(), item(), item(), &error_);
      case 8:
        return ilk_value_erase(value(), value(), nullptr, &error_);
      case 9:
        return ilk_value_clear(value(), &error_);
      case 10:
        return ilk_value_sort(value(), nullptr, 0, &error_);
      case 11:
        return ilk_value_remove_attr(value(), name(), &error_);
      case 12:
        return ilk_value_set_class(item(), type(), &error_);
      case 13: {
        const IlkType* base = type();
        return ilk_class_set_bases(ilk_value_as_class(item()), &base, 1, &error_);
      }
      case 14:
        return with_object(
            [&](IlkObject* text) { return ilk_string_replace(text, position(), position(), name(), &error_); });
      case 15:
        return with_object([&](IlkObject* array) { return ilk_array_insert_at(array, position(), item(), &error_); });
      default:
        return with_object([&](IlkObject* array) { return ilk_array_remove_at(array, position(), &error_); });
    }
  }

  std::span<const std::uint8_t> input_;
  std::array<IlkValue, 6> pool_{};  // Each is a reference, or the null handle.
  std::array<IlkValue, 3> argument_values_{};
  IlkText argument_name_{};
  IlkArguments arguments_{};
  IlkValue out_{};
  IlkError* error_ = nullptr;
  bool has_linked_ = false;
};

/// Whether the calls may have made a cycle.
bool run(const std::uint8_t* data, std::size_t size) {
  Caller caller({data, size});
  while (!caller.is_finished()) caller.step();
  return caller.has_linked();
}

bool run_unwatched(const std::uint8_t* data, std::size_t size) {
  const __lsan::ScopedDisabler cycles_leak;
  return run(data, size);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::model();
  if (!run_unwatched(data, size)) run(data, size);  // Again, with leaks counted.
  return 0;
}
