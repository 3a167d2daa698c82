// Whole values and containers, for C.
#include <cstring>
#include <optional>

#include <ilk/core/region.hpp>
#include <ilk/describe/native_class.hpp>

#include <ilk/capi/boundary.hpp>

#include "capi/callback.hpp"

using namespace ilk;
using namespace ilk::capi;

struct IlkIterator {
  explicit IlkIterator(View viewed) : container(viewed) {
    if (container.kind() == Kind::map) {
      entry = entries.emplace(container.entries().value()).begin();
    } else {
      element = elements.emplace(container.elements().value()).begin();
    }
  }

  std::optional<Entry> next() {
    const auto step = [this](auto& iterator) {
      if (iterator != End{} && position != 0) ++iterator;
      return iterator != End{} && ++position;
    };
    if (entry) return step(*entry) ? std::optional(**entry) : std::nullopt;
    if (!step(*element)) return std::nullopt;
    return Entry{argument(position - 1), **element};
  }

  Value container;
  std::optional<Elements> elements;
  std::optional<Elements::Iterator> element;
  std::optional<Entries> entries;
  std::optional<Entries::Iterator> entry;
  std::size_t position = 0;  // How many have been given.
};

namespace {

void* instance_of(IlkValue value, const IlkType* type, Passing passing, IlkError** error) {
  return attempt(error, [&] {
    const View viewed = need(value, "the value");
    const Result<View> found(detail::convert(viewed.raw(), need(type, "the type"), passing, true));
    return found ? found->address() : (report(found.error(), error), nullptr);
  });
}

}  // namespace

bool ilk_value_create(const IlkType* type, const IlkArguments* arguments, IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const Type& made = need(type, "the type");
    return arguments ? made.create_with(CheckedArguments(arguments)) : made.create();
  });
}

bool ilk_value_create_text(IlkText text, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> { return Value::of(std::string(need(text, "the text"))); });
}

bool ilk_value_create_region(const void* address, size_t size, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<Value> { return Value::of(Region{address, address ? size : 0}); });
}

bool ilk_value_create_function(IlkCallback callback, void* context, void (*destroy)(void*), IlkValue* out,
                               IlkError** error) {
  return give(out, error, [&]() -> Result<Value> {
    std::shared_ptr<void> kept = own_context(context, destroy);
    if (!callback) refuse_null("the callback");
    return make_function([callback, kept = std::move(kept)](const Arguments& arguments) {
      return call_lending(callback, kept.get(), arguments);
    });
  });
}

IlkValue ilk_value_at_address(const IlkType* type, const void* address, bool read_only) {
  return type && address ? to_c(View(*from_c(type), address, read_only)) : IlkValue{};
}

bool ilk_value_copy(IlkValue value, IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const View source = need(value, "the value");
    const bool borrows_text = source.kind() == Kind::string && source.type().is_borrowing() && !source.is_null();
    return borrows_text ? copy_as(source, type_of<std::string>()) : source.copy();
  });
}

bool ilk_value_copy_as(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return copy_as(need(value, "the value"), need(type, "the type")); });
}

bool ilk_value_copy_cast(IlkValue value, const IlkType* type, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(value, "the value").cast(need(type, "the type")); });
}

bool ilk_value_to_scalar(IlkValue value, const IlkType* type, void* out, IlkError** error) {
  return attempt(error, [&] {
    const Type& wanted = need(type, "the type");
    if (!wanted.is_scalar()) refuse(ErrorKind::wrong_type, std::string(wanted.name()) + " is not a scalar");
    const detail::Raw scalar = detail::convert(need(value, "the value").raw(), wanted, Passing::value, true);
    if (scalar.failed()) return report(Error::adopt(scalar), error);
    if (out) std::memcpy(out, &scalar.payload, wanted.size());
    return true;
  });
}

const IlkType* ilk_value_get_type(IlkValue value) {
  return is_null_handle(value) ? nullptr : to_c(&from_c(value).type());
}
bool ilk_value_is_void(IlkValue value) { return !is_null_handle(value) && from_c(value).is_void(); }
bool ilk_value_is_null(IlkValue value) { return is_null_handle(value) || from_c(value).is_null(); }
bool ilk_value_is_read_only(IlkValue value) { return from_c(value).is_read_only(); }
IlkValue ilk_value_as_read_only(IlkValue value) {
  return is_null_handle(value) ? value : to_c(from_c(value).read_only());
}
IlkValue ilk_value_as_movable(IlkValue value) { return is_null_handle(value) ? value : to_c(from_c(value).movable()); }

bool ilk_value_is_a(IlkValue value, const IlkType* type) {
  return !is_null_handle(value) && type && from_c(value).is_a(*from_c(type));
}

void* ilk_value_get_instance(IlkValue value, const IlkType* type, IlkError** error) {
  return instance_of(value, type, Passing::reference, error);
}

const void* ilk_value_get_const_instance(IlkValue value, const IlkType* type, IlkError** error) {
  return instance_of(value, type, Passing::const_reference, error);
}

bool ilk_value_get_text(IlkValue value, IlkText* out, IlkError** error) {
  return give(out, error, [&] { return need(value, "the value").as<std::string_view>(); });
}

bool ilk_value_get_elem(IlkValue value, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(value, "the value").elem(); });
}

bool ilk_value_assign(IlkValue target, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need(target, "the target").assign(need(value, "the value")); });
}

bool ilk_value_get_length(IlkValue value, size_t* out, IlkError** error) {
  return give(out, error, [&] { return need(value, "the value").len(); });
}

bool ilk_value_get_index(IlkValue sequence, size_t index, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(sequence, "the sequence").index(index); });
}

bool ilk_value_set_index(IlkValue sequence, size_t index, IlkValue element, IlkError** error) {
  return succeed(error, [&] { return need(sequence, "the sequence").set_index(index, need(element, "the element")); });
}

bool ilk_value_append(IlkValue slice, IlkValue element, IlkError** error) {
  return succeed(error, [&] { return need(slice, "the slice").append(need(element, "the element")); });
}

bool ilk_value_set_length(IlkValue slice, size_t length, IlkError** error) {
  return succeed(error, [&] { return need(slice, "the slice").set_len(length); });
}

bool ilk_value_get_entry(IlkValue map, IlkValue key, IlkValue* out, IlkError** error) {
  return give(out, error, [&] { return need(map, "the map").at(need(key, "the key")); });
}

bool ilk_value_contains(IlkValue map, IlkValue key, bool* out, IlkError** error) {
  return give(out, error, [&] { return need(map, "the map").contains(need(key, "the key")); });
}

bool ilk_value_put(IlkValue map, IlkValue key, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need(map, "the map").put(need(key, "the key"), need(value, "the value")); });
}

bool ilk_value_erase(IlkValue map, IlkValue key, bool* was_there, IlkError** error) {
  return give(was_there, error, [&] { return need(map, "the map").erase(need(key, "the key")); });
}

bool ilk_value_clear(IlkValue container, IlkError** error) {
  return succeed(error, [&] { return need(container, "the container").clear(); });
}

IlkIterator* ilk_iterator_create(IlkValue container, IlkError** error) {
  return attempt(error, [&] { return new IlkIterator(need(container, "the container")); });
}

bool ilk_iterator_next(IlkIterator* iterator, IlkValue* key, IlkValue* element) {
  const std::optional<Entry> next = iterator ? iterator->next() : std::nullopt;
  if (key) *key = next ? to_c(next->key) : IlkValue{};
  if (element) *element = next ? to_c(next->value) : IlkValue{};
  return next.has_value();
}

void ilk_iterator_release(IlkIterator* iterator) { delete iterator; }
