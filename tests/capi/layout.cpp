// Built modules and C programs hold these sizes, offsets and numbers, so a change to any of them must not compile.
#include <ilk/classes/shim_record.h>

#include <algorithm>
#include <initializer_list>

#include <ilk/capi/casts.hpp>

#define AT(member, offset) (offsetof(Frozen, member) == (offset))
#define LAYOUT(Struct, size, ...)                                       \
  namespace layout_of_##Struct {                                        \
    using Frozen = Struct;                                              \
    static_assert(sizeof(Frozen) == (size) && all_hold({__VA_ARGS__})); \
  }                                                                     \
  static_assert(alignof(Struct) == 8)

namespace {

constexpr bool all_hold(std::initializer_list<bool> claims) { return std::ranges::count(claims, false) == 0; }
constexpr bool are(std::initializer_list<int> names, std::initializer_list<int> numbers) {
  return std::ranges::equal(names, numbers);
}
constexpr bool count_up(std::initializer_list<int> names) {
  int next = 0;
  return std::ranges::all_of(names, [&](int number) { return number == next++; });
}

LAYOUT(IlkLifecycle, 40, AT(size, 0), AT(align, 8), AT(flags, 12), AT(construct, 16), AT(destroy, 24), AT(manage, 32));
LAYOUT(IlkTypeUse, 24, AT(record, 0), AT(lifecycle, 8), AT(builtin, 16), AT(passing, 17), AT(is_const, 18));
LAYOUT(IlkShape, 48, AT(kind, 0), AT(flags, 4), AT(name, 8), AT(length, 16), AT(part_count, 24), AT(parts, 32),
       AT(operations, 40));
LAYOUT(IlkTypeRecord, 24, AT(resolved, 0), AT(key, 8), AT(shape, 16));
LAYOUT(IlkPointerOperations, 32, AT(size, 0), AT(get, 8), AT(adopt, 16), AT(yield, 24));
LAYOUT(IlkCursor, 72, AT(visited, 0), AT(key, 8), AT(value, 16), AT(state, 24));
LAYOUT(IlkSequenceOperations, 88, AT(size, 0), AT(length, 8), AT(data, 16), AT(at, 24), AT(next, 32),
       AT(set_packed, 40), AT(append, 48), AT(resize, 56), AT(capacity, 64), AT(set_capacity, 72), AT(wrap, 80));
LAYOUT(IlkMapOperations, 56, AT(size, 0), AT(length, 8), AT(next, 16), AT(find, 24), AT(insert, 32), AT(erase, 40),
       AT(clear, 48));
LAYOUT(IlkStringOperations, 24, AT(size, 0), AT(text, 8), AT(construct, 16));
LAYOUT(IlkChoiceOperations, 24, AT(size, 0), AT(get, 8), AT(construct, 16));
LAYOUT(IlkTupleOperations, 16, AT(size, 0), AT(offset, 8));
LAYOUT(IlkBridge, 24, AT(call, 0), AT(retain, 8), AT(release, 16));
LAYOUT(IlkVirtual, 24, AT(name, 0), AT(uses, 8), AT(parameter_count, 16), AT(is_pure, 17));
LAYOUT(IlkShimHost, 32, AT(is_overridden, 0), AT(call, 8), AT(report, 16), AT(release, 24));
LAYOUT(IlkShimLink, 24, AT(ilk_instance, 0), AT(ilk_host, 8), AT(ilk_last_pure, 16));
LAYOUT(IlkShim, 40, AT(base, 0), AT(rtti, 8), AT(link_offset, 16), AT(virtuals, 24), AT(virtual_count, 32));
LAYOUT(IlkFunctionOperations, 40, AT(size, 0), AT(call, 8), AT(is_null, 16), AT(wrap, 24), AT(unwrap, 32));
LAYOUT(IlkTimeUnit, 24, AT(numerator, 0), AT(denominator, 8), AT(clock, 16));
LAYOUT(IlkScope, 8, AT(add, 0));
LAYOUT(IlkModulePart, 16, AT(name, 0), AT(describe, 8));
LAYOUT(IlkValue, 16, AT(tag, 0), AT(payload, 8));
LAYOUT(IlkText, 16, AT(data, 0), AT(size, 8));
LAYOUT(IlkArguments, 32, AT(values, 0), AT(count, 8), AT(names, 16), AT(name_count, 24));
LAYOUT(IlkFieldSpec, 48, AT(name, 0), AT(type_name, 8), AT(offset, 16), AT(flags, 24), AT(doc, 32), AT(type, 40));
LAYOUT(IlkParameterSpec, 32, AT(name, 0), AT(type_name, 8), AT(flags, 16), AT(type, 24));
LAYOUT(IlkFunctionSpec, 56, AT(name, 0), AT(call, 8), AT(result_type_name, 16), AT(parameters, 24), AT(flags, 32),
       AT(doc, 40), AT(result_type, 48));
LAYOUT(IlkClassSpec, 120, AT(size, 0), AT(name, 8), AT(instance_size, 16), AT(instance_align, 24), AT(fields, 32),
       AT(methods, 40), AT(doc, 48), AT(init, 56), AT(copy, 64), AT(finalize, 72), AT(equal, 80), AT(hash, 88),
       AT(format, 96), AT(describe, 104), AT(count, 112));
LAYOUT(IlkAllocator, 24, AT(context, 0), AT(allocate, 8), AT(deallocate, 16));
LAYOUT(IlkStructField, 32, AT(name, 0), AT(type, 8), AT(tag, 16), AT(is_embedded, 24), AT(is_unexported, 25));
LAYOUT(IlkMethod, 40, AT(name, 0), AT(type, 8), AT(body, 16), AT(takes_pointer, 32));
LAYOUT(IlkSortKey, 16, AT(path, 0), AT(is_descending, 8));

static_assert(count_up({ILK_KIND_VOID,       ILK_KIND_BOOL,      ILK_KIND_INT8,   ILK_KIND_INT16,    ILK_KIND_INT32,
                        ILK_KIND_INT64,      ILK_KIND_UINT8,     ILK_KIND_UINT16, ILK_KIND_UINT32,   ILK_KIND_UINT64,
                        ILK_KIND_FLOAT32,    ILK_KIND_FLOAT64,   ILK_KIND_STRING, ILK_KIND_ENUM,     ILK_KIND_POINTER,
                        ILK_KIND_ARRAY,      ILK_KIND_SLICE,     ILK_KIND_STRUCT, ILK_KIND_OPAQUE,   ILK_KIND_COMPLEX64,
                        ILK_KIND_COMPLEX128, ILK_KIND_MAP,       ILK_KIND_SET,    ILK_KIND_OPTIONAL, ILK_KIND_VARIANT,
                        ILK_KIND_FUNC,       ILK_KIND_INTERFACE, ILK_KIND_CHAN}));
static_assert(count_up({ILK_BUILTIN_NONE,        ILK_BUILTIN_VOID,
                        ILK_BUILTIN_BOOL,        ILK_BUILTIN_CHAR,
                        ILK_BUILTIN_SIGNED_CHAR, ILK_BUILTIN_UNSIGNED_CHAR,
                        ILK_BUILTIN_SHORT,       ILK_BUILTIN_UNSIGNED_SHORT,
                        ILK_BUILTIN_INT,         ILK_BUILTIN_UNSIGNED,
                        ILK_BUILTIN_LONG,        ILK_BUILTIN_UNSIGNED_LONG,
                        ILK_BUILTIN_LONG_LONG,   ILK_BUILTIN_UNSIGNED_LONG_LONG,
                        ILK_BUILTIN_WCHAR,       ILK_BUILTIN_CHAR8,
                        ILK_BUILTIN_CHAR16,      ILK_BUILTIN_CHAR32,
                        ILK_BUILTIN_FLOAT,       ILK_BUILTIN_DOUBLE,
                        ILK_BUILTIN_NULL,        ILK_BUILTIN_C_STRING,
                        ILK_BUILTIN_STRING_VIEW, ILK_BUILTIN_STRING}));
static_assert(count_up({ILK_COPY, ILK_MOVE, ILK_COPY_ASSIGN, ILK_MOVE_ASSIGN, ILK_ALLOCATE, ILK_DEALLOCATE, ILK_DELETE,
                        ILK_SHARE}));
static_assert(are({ILK_CAN_COPY, ILK_CAN_MOVE, ILK_CAN_COPY_ASSIGN, ILK_CAN_MOVE_ASSIGN, ILK_CAN_ALLOCATE,
                   ILK_CAN_DELETE, ILK_CAN_SHARE, ILK_CAN_CONSTRUCT, ILK_CAN_DESTROY, ILK_TRIVIAL_COPY, ILK_ZERO_FIRST,
                   ILK_STAYS_INLINE},
                  {1, 2, 4, 8, 16, 64, 128, 65536, 131072, 262144, 524288, 1048576}));
static_assert(count_up({ILK_BY_VALUE, ILK_BY_REFERENCE, ILK_BY_RVALUE_REFERENCE}));
static_assert(are({ILK_SHAPE_SCOPED, ILK_SHAPE_UNIQUE, ILK_SHAPE_SHARED, ILK_SHAPE_WEAK, ILK_SHAPE_BORROWS,
                   ILK_SHAPE_PACKED, ILK_SHAPE_MULTI, ILK_SHAPE_NOEXCEPT, ILK_SHAPE_DURATION, ILK_SHAPE_INSTANT,
                   ILK_SHAPE_COUNTED, ILK_SHAPE_VARIADIC, ILK_SHAPE_SENDS, ILK_SHAPE_RECEIVES},
                  {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192}));
static_assert(count_up({ILK_RECORD_TYPE,         ILK_RECORD_ALIAS,
                        ILK_RECORD_DEFERRED,     ILK_RECORD_BASE,
                        ILK_RECORD_FIELD,        ILK_RECORD_VARIABLE,
                        ILK_RECORD_CONSTANT,     ILK_RECORD_FUNCTION,
                        ILK_RECORD_CONSTRUCTOR,  ILK_RECORD_GETTER,
                        ILK_RECORD_SETTER,       ILK_RECORD_PARAMETER,
                        ILK_RECORD_SKIPPED,      ILK_NOTE_DOC,
                        ILK_NOTE_RENAME,         ILK_NOTE_FORMER_NAME,
                        ILK_NOTE_SKIP,           ILK_NOTE_READ_ONLY,
                        ILK_NOTE_MINIMUM,        ILK_NOTE_MAXIMUM,
                        ILK_NOTE_ADOPTS,         ILK_NOTE_OWNED,
                        ILK_NOTE_DEFAULT,        ILK_NOTE_CUSTOM,
                        ILK_RECORD_NATIVE_CLASS, ILK_RECORD_NATIVE_FUNCTION,
                        ILK_NOTE_SKIP_HIDDEN,    ILK_NOTE_REQUIRED,
                        ILK_NOTE_OMIT_EMPTY,     ILK_NOTE_LENGTH_OF,
                        ILK_RECORD_SHIM,         ILK_RECORD_INLINE_NAMESPACE,
                        ILK_NOTE_BORROWED,       ILK_NOTE_HIDDEN_STATE}));
static_assert(are({ILK_FLAG_CONST, ILK_FLAG_STATIC, ILK_FLAG_VIRTUAL, ILK_FLAG_EXPLICIT, ILK_FLAG_PURE,
                   ILK_FLAG_CONVERSION, ILK_FLAG_LVALUE, ILK_FLAG_RVALUE, ILK_FLAG_HIDDEN_STATE, ILK_FLAG_ABSTRACT,
                   ILK_FLAG_AGGREGATE, ILK_FLAG_ON_SCOPE, ILK_FLAG_DEDUCED, ILK_FLAG_OWN_DESTRUCTOR, ILK_FLAG_REFLECTED,
                   ILK_FLAG_EMPTY},
                  {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}));
static_assert(are({ILK_SPEC_CONST, ILK_SPEC_STATIC, ILK_SPEC_WRITABLE}, {1, 2, 4}));
static_assert(count_up({ILK_ERROR_NO_SUCH_TYPE,
                        ILK_ERROR_NO_SUCH_MEMBER,
                        ILK_ERROR_NO_SUCH_KEY,
                        ILK_ERROR_AMBIGUOUS,
                        ILK_ERROR_WRONG_TYPE,
                        ILK_ERROR_WRONG_RECEIVER,
                        ILK_ERROR_WRONG_ARGUMENTS,
                        ILK_ERROR_NO_MATCHING_OVERLOAD,
                        ILK_ERROR_OUT_OF_RANGE,
                        ILK_ERROR_READ_ONLY,
                        ILK_ERROR_NULL_VALUE,
                        ILK_ERROR_LIFETIME,
                        ILK_ERROR_UNSUPPORTED,
                        ILK_ERROR_SYNTAX,
                        ILK_ERROR_EXCEPTION,
                        ILK_ERROR_BAD_MODULE,
                        ILK_ERROR_OUT_OF_MEMORY,
                        ILK_ERROR_IO,
                        ILK_ERROR_BUSY,
                        ILK_ERROR_CONSTRAINT}));
static_assert(are({ILK_TAG_IMMEDIATE, ILK_TAG_COUNTED}, {2, 4}));
static_assert(count_up({ILK_MEMBER_FIELD, ILK_MEMBER_PROPERTY, ILK_MEMBER_VARIABLE, ILK_MEMBER_CONSTANT,
                        ILK_MEMBER_FUNCTION}));

// What C shares with C++.
using ilk::detail::Raw;
static_assert(sizeof(IlkValue) == sizeof(ilk::Value) && offsetof(IlkValue, payload) == offsetof(Raw, payload));
static_assert(ILK_TAG_IMMEDIATE == Raw::immediate && ILK_TAG_COUNTED == Raw::counted && sizeof(ilk::Object) == 16);
static_assert(ILK_ERROR_CONSTRAINT == static_cast<int>(ilk::ErrorKind::constraint));
static_assert(ILK_MEMBER_FUNCTION == static_cast<int>(ilk::MemberKind::function));

}  // namespace
