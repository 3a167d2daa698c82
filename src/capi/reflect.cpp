// The reflect layer, for C.
#include <ilk/reflect/algorithms.hpp>
#include <ilk/reflect/channel.hpp>
#include <ilk/reflect/compose.hpp>
#include <ilk/reflect/relations.hpp>
#include <ilk/reflect/values.hpp>

#include <ilk/capi/boundary.hpp>

using namespace ilk;
using namespace ilk::capi;

namespace {

/// What `read` makes of each item of a C array.
template <class Item, class Read>
auto need_each(const Item* items, std::size_t count, std::string_view what, Read read) {
  std::vector<decltype(read(*items))> all;
  for (const Item& item : need(items, count, what)) all.push_back(read(item));
  return all;
}

std::vector<const Type*> need_types(const IlkType* const* types, std::size_t count) {
  return need_each(types, count, "the list of types", [](const IlkType* type) { return &need(type, "a type"); });
}

ChanDir direction_from(std::uint32_t directions) {
  if (directions == ILK_SHAPE_SENDS) return ChanDir::send;
  if (directions == ILK_SHAPE_RECEIVES) return ChanDir::receive;
  if (directions == (ILK_SHAPE_SENDS | ILK_SHAPE_RECEIVES)) return ChanDir::both;
  refuse(ErrorKind::out_of_range, "the directions must be ILK_SHAPE_SENDS, ILK_SHAPE_RECEIVES or both");
}

Channel need_channel(IlkValue channel) { return Channel::of(need(channel, "the channel")).value(); }

}  // namespace

const IlkType* ilk_type_pointer_to(const IlkType* elem, IlkError** error) {
  return lend(error, [&] { return pointer_to(need(elem, "the target type")); });
}

const IlkType* ilk_type_array_of(size_t length, const IlkType* elem, IlkError** error) {
  return lend(error, [&] { return array_of(length, need(elem, "the element type")); });
}

const IlkType* ilk_type_slice_of(const IlkType* elem, IlkError** error) {
  return lend(error, [&] { return slice_of(need(elem, "the element type")); });
}

const IlkType* ilk_type_map_of(const IlkType* key, const IlkType* elem, IlkError** error) {
  return lend(error, [&] { return map_of(need(key, "the key type"), need(elem, "the element type")); });
}

const IlkType* ilk_type_chan_of(uint32_t directions, const IlkType* elem, IlkError** error) {
  return lend(error, [&] {
    const Type& element = need(elem, "the element type");
    return chan_of(direction_from(directions), element);
  });
}

const IlkType* ilk_type_func_of(const IlkType* const* parameters, size_t parameter_count, const IlkType* const* results,
                                size_t result_count, bool is_variadic, IlkError** error) {
  return lend(error, [&] {
    return func_of(need_types(parameters, parameter_count), need_types(results, result_count), is_variadic);
  });
}

const IlkType* ilk_type_struct_of(const IlkStructField* fields, size_t count, IlkError** error) {
  const auto read = [](const IlkStructField& field) {
    return FieldSpec{need(field.name, "a field's name"), need(field.type, "a field's type"), field.tag ? field.tag : "",
                     field.is_embedded, field.is_unexported ? Exported::no : Exported::yes};
  };
  return lend(error, [&] { return struct_of(need_each(fields, count, "the list of fields", read)); });
}

const IlkType* ilk_type_interface_of(const IlkMethod* methods, size_t count, IlkError** error) {
  const auto read = [](const IlkMethod& method) {
    return MethodSpec{need(method.name, "a method's name"), need(method.type, "a method's type")};
  };
  return lend(error, [&] { return interface_of(need_each(methods, count, "the list of methods", read)); });
}

const IlkType* ilk_type_declare(const char* name, IlkError** error) {
  return lend(error, [&] { return declare_type(need(name, "the name")); });
}

bool ilk_type_define(const IlkType* declared, const IlkType* underlying, const IlkMethod* methods, size_t count,
                     IlkError** error) {
  const auto read = [](const IlkMethod& method) {
    return MethodDefinition{need(method.name, "a method's name"), need(method.type, "a method's type"),
                            Value(need(method.body, "a method's body")),
                            method.takes_pointer ? Receiver::pointer : Receiver::value};
  };
  return succeed(error, [&] {
    return define_type(need(declared, "the declared type"), need(underlying, "the underlying type"),
                       need_each(methods, count, "the list of methods", read));
  });
}

bool ilk_type_is_comparable(const IlkType* type) {
  return ask(type, [](const Type& it) { return comparable(it); });
}

bool ilk_type_is_assignable_to(const IlkType* from, const IlkType* to) {
  return to && ask(from, [&](const Type& it) { return assignable_to(it, *from_c(to)); });
}

bool ilk_type_is_convertible_to(const IlkType* from, const IlkType* to) {
  return to && ask(from, [&](const Type& it) { return convertible_to(it, *from_c(to)); });
}

bool ilk_type_implements(const IlkType* type, const IlkType* wanted, bool* out, IlkError** error) {
  return give(out, error, [&] { return implements(need(type, "the type"), need(wanted, "the interface")); });
}

bool ilk_value_copy_converted(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return convert(need(value, "the value"), need(type, "the type")); });
}

bool ilk_value_create_slice(IlkValue value, size_t low, size_t high, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return slice(need(value, "the value"), low, high); });
}

bool ilk_value_create_pointer(IlkValue value, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return address_of(need(value, "the value")); });
}

bool ilk_value_equal(IlkValue a, IlkValue b, bool* out, IlkError** error) {
  return give(out, error, [&] { return equal(need(a, "the first value"), need(b, "the second value")); });
}

bool ilk_value_hash(IlkValue value, uint64_t* out, IlkError** error) {
  return give(out, error, [&] { return hash(need(value, "the value")); });
}

bool ilk_value_deep_equal(IlkValue a, IlkValue b, bool* out, IlkError** error) {
  return give(out, error, [&] { return deep_equal(need(a, "the first value"), need(b, "the second value")); });
}

bool ilk_value_deep_hash(IlkValue value, uint64_t* out, IlkError** error) {
  return give(out, error, [&] { return deep_hash(need(value, "the value")); });
}

bool ilk_value_deep_copy(IlkValue value, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return deep_copy(need(value, "the value")); });
}

bool ilk_value_is_zero(IlkValue value, bool* out, IlkError** error) {
  return give(out, error, [&] { return is_zero(need(value, "the value")); });
}

bool ilk_value_sort(IlkValue sequence, const IlkSortKey* keys, size_t count, IlkError** error) {
  const auto read = [](const IlkSortKey& key) {
    return SortKey{need(key.path, "a key's path"), key.is_descending ? Direction::descending : Direction::ascending};
  };
  return succeed(
      error, [&] { return sort(need(sequence, "the sequence"), need_each(keys, count, "the list of keys", read)); });
}

bool ilk_channel_create(const IlkType* type, size_t capacity, IlkValue* out, IlkError** error) {
  return give(out, error,
              [&]() -> Result<Value> { return Channel::make(need(type, "the type"), capacity).value().value(); });
}

bool ilk_channel_send(IlkValue channel, IlkValue item, bool waits, bool* was_sent, IlkError** error) {
  return give(was_sent, error, [&]() -> Result<bool> {
    if (!waits) return need_channel(channel).try_send(need(item, "the item"));
    need_channel(channel).send(need(item, "the item")).value();
    return true;
  });
}

bool ilk_channel_copy_next(IlkValue channel, bool waits, IlkValue* out, bool* was_sent, IlkError** error) {
  if (was_sent) *was_sent = false;
  return give(out, error, [&]() -> Result<Value> {
    const Channel checked = need_channel(channel);
    Received received = (waits ? checked.receive() : checked.try_receive()).value();
    if (was_sent) *was_sent = received.ok;
    return std::move(received.value);
  });
}

bool ilk_channel_close(IlkValue channel, IlkError** error) {
  return succeed(error, [&] { return need_channel(channel).close(); });
}
