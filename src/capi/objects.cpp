// The objects layer, for C.
#include <ilk/objects.hpp>
#include <ilk/reflect/algorithms.hpp>

#include <ilk/capi/boundary.hpp>

using namespace ilk;
using namespace ilk::capi;

struct IlkWeak : WeakRef {};

namespace {

ILK_INLINE View value_in(const IlkObject* object) { return view_of(need(object, "the object")); }

[[noreturn, gnu::cold, gnu::noinline]] void refuse_object(View value, const Type& wanted) {
  if (value.type() == wanted) refuse(ErrorKind::null_value, "the object has been given away");
  refuse(ErrorKind::wrong_type, "expected " + std::string(wanted.name()) + ", got " + std::string(value.type().name()));
}

template <class Class>
ILK_INLINE bool holds(View value) {
  static const Type& wanted = Class::class_type();
  return value.type() == wanted && value.can_addr();
}

/// A borrow, which spares two changes of the count. `Class::from` would convert any other object into a copy, and the
/// caller's changes would be lost.
template <class Class>
ILK_INLINE Class need_a(const IlkObject* object) {
  const View value = value_in(object);
  if (!holds<Class>(value)) refuse_object(value, Class::class_type());
  return Class::borrow(value);
}

/// Gives the object of the value that `body` gives in a Result.
template <class Body>
IlkObject* give_object(IlkError** error, Body body) {
  return attempt(error, [&]() -> IlkObject* {
    auto made = body();
    if (!made) return report(made.error(), error), nullptr;
    Value& value = *made;
    const bool is_its_own =
        (value.raw().tag & detail::Raw::counted) && value.is_read_only() == value.raw().object()->is_read_only();
    return to_c(is_its_own ? value.detach().object() : object_of(value).value().detach());
  });
}

Allocator need_allocator(const IlkAllocator* allocator) {
  if (!allocator || !allocator->allocate) refuse_null("the allocator");
  return {allocator->context, allocator->allocate, allocator->deallocate};
}

std::span<const std::uint8_t> need_bytes(const void* bytes, std::size_t size) {
  return need(static_cast<const std::uint8_t*>(bytes), size, "the buffer");
}

std::string shown(View key) {
  if (key.kind() == Kind::string && !key.is_null()) return in_quotes(key.as<std::string_view>().value());
  return describe(key, {.max_length = 100}).value_or("?");
}

/// `ilk_dict_get` for any key.
[[gnu::noinline]] bool look_up_key(const IlkObject* dict, IlkValue key, IlkValue* out, IlkError** error) {
  return give(out, error, [&]() -> Result<View> {
    const Dict checked = need_a<Dict>(dict);
    const Result<std::optional<View>> found = checked.look_up(need(key, "the key"));
    if (!found) return found.error();
    if (*found) return **found;
    return Error(ErrorKind::no_such_key, error ? "this ilk::Dict does not have the key " + shown(from_c(key)) : "");
  });
}

template <class Class>
const IlkType* class_handle() {
  return attempt(nullptr, [] { return to_c(&Class::class_type()); });
}

}  // namespace

IlkObject* ilk_value_copy_object(IlkValue value, IlkError** error) {
  return attempt(error, [&] { return to_c(object_of(need(value, "the value")).value().detach()); });
}

IlkValue ilk_object_get_value(const IlkObject* object) { return object ? to_c(view_of(*from_c(object))) : IlkValue{}; }
const IlkType* ilk_object_get_type(const IlkObject* object) { return object ? to_c(&from_c(object)->type()) : nullptr; }
uint32_t ilk_object_get_type_id(const IlkObject* object) { return object ? from_c(object)->type().id() : 0; }
uint64_t ilk_object_get_retain_count(const IlkObject* object) { return object ? from_c(object)->retain_count() : 0; }

bool ilk_object_is_frozen(const IlkObject* object) {
  if (!object) return false;
  const detail::Raw value = value_in(object).raw();
  return (value.tag & detail::Raw::immediate) || detail::is_frozen(value);  // A frozen box gives its scalar itself.
}

bool ilk_object_equal(const IlkObject* a, const IlkObject* b, bool* out, IlkError** error) {
  return give(out, error, [&] { return object_equal(value_in(a), value_in(b)); });
}

bool ilk_object_hash(const IlkObject* object, uint64_t* out, IlkError** error) {
  return give(out, error, [&] { return object_hash(value_in(object)); });
}

IlkObject* ilk_object_copy(const IlkObject* object, IlkError** error) {
  if (ilk_object_is_frozen(object)) return ilk_object_retain(object);
  return give_object(error, [&] { return object_copy(value_in(object)); });
}

IlkObject* ilk_object_copy_mutable(const IlkObject* object, IlkError** error) {
  return give_object(error, [&] { return value_in(object).copy(); });
}

IlkObject* ilk_object_copy_frozen(const IlkObject* object, IlkError** error) {
  if (ilk_object_is_frozen(object)) return ilk_object_retain(object);
  return give_object(error, [&] { return Result<Value>(detail::freeze(value_in(object).raw())); });
}

IlkObject* ilk_value_copy_format(IlkValue value, IlkError** error) {
  return give_object(error, [&] { return String::make(description(need(value, "the value")).value()); });
}

IlkObject* ilk_value_copy_description(IlkValue value, IlkError** error) {
  return give_object(error, [&] { return String::make(debug_description(need(value, "the value")).value()); });
}

IlkObject* ilk_object_copy_format(const IlkObject* object, IlkError** error) {
  return ilk_value_copy_format(ilk_object_get_value(object), error);
}

IlkObject* ilk_object_copy_description(const IlkObject* object, IlkError** error) {
  return ilk_value_copy_description(ilk_object_get_value(object), error);
}

void ilk_object_show(const IlkObject* object) {
  if (object) show(value_in(object));
}

bool ilk_value_create_in(const IlkAllocator* allocator, const IlkType* type, const IlkArguments* arguments,
                         IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const Type& made = need(type, "the type");
    const CheckedArguments checked(arguments);
    const AllocatorScope scope(need_allocator(allocator), made);
    return made.create_with(checked);
  });
}

IlkObject* ilk_string_create_in(const IlkAllocator* allocator, IlkText text, IlkError** error) {
  return give_object(error, [&] {
    const AllocatorScope scope(need_allocator(allocator), String::class_type());
    return String::make(need(text, "the text"));
  });
}

const IlkType* ilk_string_get_type(void) { return class_handle<String>(); }

IlkObject* ilk_string_create(IlkText text, IlkError** error) {
  return give_object(error, [&] { return String::make(need(text, "the text")); });
}

IlkObject* ilk_string_create_mutable(IlkText text, IlkError** error) {
  return give_object(error, [&] { return String::make_mutable(need(text, "the text")); });
}

IlkObject* ilk_string_create_no_copy(IlkText text, void* context, void (*deallocate)(void*, const char*, size_t),
                                     IlkError** error) {
  return give_object(error, [&] { return String::make_no_copy(need(text, "the text"), {context, deallocate}); });
}

bool ilk_string_get_text(const IlkObject* string, IlkText* out, IlkError** error) {
  return give(out, error, [&]() -> Result<std::string_view> { return need_a<String>(string).text(); });
}

bool ilk_string_replace(IlkObject* string, size_t position, size_t length, IlkText text, IlkError** error) {
  return succeed(error, [&] { return need_a<String>(string).replace(position, length, need(text, "the text")); });
}

bool ilk_string_append(IlkObject* string, IlkText text, IlkError** error) {
  return succeed(error, [&] { return need_a<String>(string).append(need(text, "the text")); });
}

const IlkType* ilk_data_get_type(void) { return class_handle<Data>(); }

IlkObject* ilk_data_create(const void* bytes, size_t size, IlkError** error) {
  return give_object(error, [&]() -> Result<Data> { return Data(need_bytes(bytes, size)); });
}

bool ilk_data_get_bytes(const IlkObject* data, IlkText* out, IlkError** error) {
  return give(out, error, [&]() -> Result<std::string_view> {
    const std::span<const std::uint8_t> bytes = need_a<Data>(data).bytes();
    return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  });
}

bool ilk_data_append(IlkObject* data, const void* bytes, size_t size, IlkError** error) {
  return succeed(error, [&] { return need_a<Data>(data).append_bytes(need_bytes(bytes, size)); });
}

const IlkType* ilk_array_get_type(void) { return class_handle<Array>(); }

IlkObject* ilk_array_create(const IlkValue* elements, size_t count, IlkError** error) {
  return give_object(error, [&]() -> Result<Array> {
    Array array;
    for (const IlkValue element : need(elements, count, "the list of elements"))
      array.append(need(element, "an element")).value();
    return array;
  });
}

bool ilk_array_get_count(const IlkObject* array, size_t* out, IlkError** error) {
  return give(out, error, [&]() -> Result<std::size_t> { return need_a<Array>(array).size(); });
}

bool ilk_array_get_at(const IlkObject* array, size_t index, IlkValue* out, IlkError** error) {
  return give(out, error, [&] {
    const Array checked = need_a<Array>(array);
    return index < checked.size() ? checked[index] : checked.index(index);  // The latter words the error.
  });
}

bool ilk_array_append(IlkObject* array, IlkValue element, IlkError** error) {
  return succeed(error, [&] { return need_a<Array>(array).append(need(element, "the element")); });
}

bool ilk_array_insert_at(IlkObject* array, size_t index, IlkValue element, IlkError** error) {
  return succeed(error, [&] { return need_a<Array>(array).insert_at(index, need(element, "the element")); });
}

bool ilk_array_remove_at(IlkObject* array, size_t index, IlkError** error) {
  return succeed(error, [&] { return need_a<Array>(array).remove_at(index); });
}

const IlkType* ilk_dict_get_type(void) { return class_handle<Dict>(); }

IlkObject* ilk_dict_create(IlkError** error) {
  return give_object(error, []() -> Result<Dict> { return Dict(); });
}

bool ilk_dict_get_count(const IlkObject* dict, size_t* out, IlkError** error) {
  return give(out, error, [&]() -> Result<std::size_t> { return need_a<Dict>(dict).size(); });
}

[[gnu::flatten]] bool ilk_dict_get(const IlkObject* dict, IlkValue key, IlkValue* out, IlkError** error) {
  if (dict && out && !is_null_handle(key)) {
    const View table = view_of(*from_c(dict)), text = from_c(key);
    if (holds<Dict>(table) && holds<String>(text)) {
      if (const std::optional<View> found = Dict::borrow(table).find(String::borrow(text)))
        return *out = to_c(*found), true;
    }
  }
  return look_up_key(dict, key, out, error);
}

bool ilk_dict_put(IlkObject* dict, IlkValue key, IlkValue value, IlkError** error) {
  return succeed(error, [&] { return need_a<Dict>(dict).put(need(key, "the key"), need(value, "the value")); });
}

bool ilk_dict_erase(IlkObject* dict, IlkValue key, bool* was_there, IlkError** error) {
  return give(was_there, error, [&] { return need_a<Dict>(dict).erase(need(key, "the key")); });
}

IlkWeak* ilk_weak_create(const IlkObject* object, IlkError** error) {
  return attempt(error, [&] { return new IlkWeak{WeakRef::to(need(object, "the object")).value()}; });
}

IlkObject* ilk_weak_copy_object(const IlkWeak* weak) { return weak ? to_c(weak->lock_object().detach()) : nullptr; }
void ilk_weak_release(IlkWeak* weak) { delete weak; }

void ilk_track_objects(bool on) { track_objects(on); }

bool ilk_visit_live_objects(void (*visit)(void*, const IlkType*, const IlkObject* const*, size_t), void* context,
                            IlkError** error) {
  return attempt(error, [&] {
    if (!visit) refuse_null("the visitor");
    for (const auto& [type, objects] : live_objects())
      visit(context, to_c(type.get()), reinterpret_cast<const IlkObject* const*>(objects.data()), objects.size());
    return true;
  });
}
