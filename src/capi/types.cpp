// Modules, types, members and metadata, for C.
#include <algorithm>

#include <ilk/describe/native_class.hpp>

#include <ilk/capi/boundary.hpp>

using namespace ilk;
using namespace ilk::capi;

namespace {

/// What `read` says of an item, or zero past the end.
template <class List, class Read>
auto item_at(const List& list, std::size_t index, Read read) {
  return index < list.size() ? read(list[index]) : decltype(read(list[0])){};
}

constexpr auto handle_of = [](const auto* object) { return to_c(object); };
constexpr auto text_for_c = [](std::string_view text) { return to_c(text); };
constexpr auto type_handle_of = [](const auto& item) { return to_c(item.type); };

}  // namespace

#define ILK_BUILTIN_AT(index) reinterpret_cast<const IlkType*>(&detail::builtin_types[index])
#define ILK_FOUR_BUILTINS_AT(first) \
  ILK_BUILTIN_AT(first), ILK_BUILTIN_AT((first) + 1), ILK_BUILTIN_AT((first) + 2), ILK_BUILTIN_AT((first) + 3)

// Written out, so that the linker fills it in and nothing runs before main.
const IlkType* const ilk_builtin_types[] = {nullptr,
                                            ILK_BUILTIN_AT(1),
                                            ILK_BUILTIN_AT(2),
                                            ILK_BUILTIN_AT(3),
                                            ILK_FOUR_BUILTINS_AT(4),
                                            ILK_FOUR_BUILTINS_AT(8),
                                            ILK_FOUR_BUILTINS_AT(12),
                                            ILK_FOUR_BUILTINS_AT(16),
                                            ILK_FOUR_BUILTINS_AT(20)};
static_assert(ILK_BUILTIN_STRING == 23);

const IlkModule* ilk_module_load(const char* path, IlkError** error) {
  return attempt(error, [&] { return to_c(load(need(path, "the path")).value()); });
}

IlkText ilk_module_get_name(const IlkModule* module) { return module ? to_c(from_c(module).name()) : IlkText{}; }
IlkText ilk_module_get_path(const IlkModule* module) { return module ? to_c(from_c(module).path()) : IlkText{}; }
size_t ilk_module_get_type_count(const IlkModule* module) { return module ? from_c(module).types().size() : 0; }
const IlkType* ilk_module_get_scope(const IlkModule* module) {
  return module ? to_c(&from_c(module).scope()) : nullptr;
}

const IlkType* ilk_module_get_type_at(const IlkModule* module, size_t index) {
  return module ? item_at(from_c(module).types(), index, handle_of) : nullptr;
}

const IlkType* ilk_module_get_type(const IlkModule* module, const char* name, IlkError** error) {
  return lend(error, [&] {
    if (!module) refuse_null("the module");
    return from_c(module).type(need(name, "the name"));
  });
}

const IlkType* ilk_get_type(const char* name, IlkError** error) {
  return lend(error, [&] { return ilk::type(need(name, "the name")); });
}

size_t ilk_get_types(const IlkType** types, size_t capacity) {
  return attempt(nullptr, [&] {
    const std::vector<const Type*> all = ilk::types();
    if (types) std::ranges::transform(std::span(all).first(std::min(capacity, all.size())), types, handle_of);
    return all.size();
  });
}

const IlkType* ilk_class_register(const IlkClassSpec* spec, IlkError** error) {
  return lend(error, [&] {
    if (!spec) refuse_null("the class's description");
    return register_class(*spec);
  });
}

const IlkType* ilk_type_retain(const IlkType* type) {
  if (type) from_c(type)->retain();
  return type;
}

void ilk_type_release(const IlkType* type) {
  if (type) from_c(type)->release();
}

uint32_t ilk_type_get_id(const IlkType* type) { return type ? from_c(type)->id() : 0; }
size_t ilk_type_get_size(const IlkType* type) { return type ? from_c(type)->size() : 0; }
size_t ilk_type_get_align(const IlkType* type) { return type ? from_c(type)->align() : 0; }
size_t ilk_type_get_length(const IlkType* type) { return type ? from_c(type)->len() : 0; }
uint32_t ilk_type_get_abilities(const IlkType* type) { return type ? from_c(type)->lifecycle().flags : 0; }
bool ilk_type_is_abstract(const IlkType* type) { return type && from_c(type)->is_abstract(); }
bool ilk_type_is_a(const IlkType* type, const IlkType* base) {
  return type && base && from_c(type)->is_a(*from_c(base));
}
const IlkType* ilk_type_get_elem(const IlkType* type) { return type ? to_c(from_c(type)->elem()) : nullptr; }
const IlkType* ilk_type_get_key(const IlkType* type) { return type ? to_c(from_c(type)->key()) : nullptr; }

IlkKind ilk_type_get_kind(const IlkType* type) {
  return type ? static_cast<IlkKind>(from_c(type)->kind()) : ILK_KIND_VOID;
}

bool ilk_type_has_shape(const IlkType* type, uint32_t flags) {
  constexpr std::uint32_t every_flag = 2 * ILK_SHAPE_RECEIVES - 1;
  return type && from_c(type)->has_shape(static_cast<IlkShapeFlags>(flags & every_flag));
}

IlkText ilk_type_get_name(const IlkType* type) {
  return ask(type, [](const Type& it) { return to_c(it.name()); });
}

const IlkMetadata* ilk_type_get_metadata(const IlkType* type) {
  return ask(type, [](const Type& it) { return to_c(&it.metadata()); });
}

const IlkType* ilk_type_get_base_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.bases(), index, type_handle_of); });
}

const IlkType* ilk_type_get_alternative_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.alternatives(), index, type_handle_of); });
}

const IlkType* ilk_type_get_parameter_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.parameters(), index, type_handle_of); });
}

const IlkType* ilk_type_get_result_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.results(), index, type_handle_of); });
}

const IlkOverload* ilk_type_get_constructor_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.constructors(), index, handle_of); });
}

bool ilk_type_get_enumerator_at(const IlkType* type, size_t index, IlkText* name, int64_t* value) {
  return ask(type, [&](const Type& it) {
    return item_at(it.enumerators(), index, [&](const Enumerator& enumerator) {
      if (name) *name = to_c(enumerator.name);
      if (value) *value = enumerator.value;
      return true;
    });
  });
}

const IlkMember* ilk_type_get_member_at(const IlkType* type, size_t index) {
  return ask(type, [&](const Type& it) { return item_at(it.members(), index, handle_of); });
}

size_t ilk_type_get_member_count(const IlkType* type) {
  return ask(type, [](const Type& it) { return it.members().size(); });
}

const IlkMember* ilk_type_get_member(const IlkType* type, IlkText name, IlkError** error) {
  return lend(error, [&] { return need(type, "the type").member(need(name, "the name")); });
}

IlkText ilk_member_get_name(const IlkMember* member) { return member ? to_c(from_c(member)->name()) : IlkText{}; }
const IlkType* ilk_member_get_owner(const IlkMember* member) {
  return member ? to_c(&from_c(member)->owner()) : nullptr;
}
const IlkType* ilk_member_get_type(const IlkMember* member) { return member ? to_c(&from_c(member)->type()) : nullptr; }
size_t ilk_member_get_offset(const IlkMember* member) { return member ? from_c(member)->offset() : 0; }
bool ilk_member_is_static(const IlkMember* member) { return member && from_c(member)->is_static(); }
bool ilk_member_is_read_only(const IlkMember* member) { return member && from_c(member)->is_read_only(); }

IlkMemberKind ilk_member_get_kind(const IlkMember* member) {
  return ask(member, [](const Member& it) { return static_cast<IlkMemberKind>(it.kind()); });
}

const IlkMetadata* ilk_member_get_metadata(const IlkMember* member) {
  return member ? to_c(&from_c(member)->metadata()) : nullptr;
}

const IlkOverload* ilk_member_get_overload_at(const IlkMember* member, size_t index) {
  return member ? item_at(from_c(member)->overloads(), index, handle_of) : nullptr;
}

bool ilk_overload_is_static(const IlkOverload* overload) { return overload && from_c(overload)->is_static; }
bool ilk_overload_is_const(const IlkOverload* overload) { return overload && from_c(overload)->is_const; }

const IlkType* ilk_overload_get_result(const IlkOverload* overload) {
  return overload ? to_c(from_c(overload)->result.type) : nullptr;
}

const IlkParameter* ilk_overload_get_parameter_at(const IlkOverload* overload, size_t index) {
  return overload ? item_at(from_c(overload)->parameters, index, [](const Parameter& it) { return to_c(&it); })
                  : nullptr;
}

const IlkMetadata* ilk_overload_get_metadata(const IlkOverload* overload) {
  return overload ? to_c(from_c(overload)->metadata) : nullptr;
}

size_t ilk_overload_write_signature(const IlkOverload* overload, char* buffer, size_t capacity) {
  return write_text(ask(overload, [](const Overload& it) { return it.signature(); }), buffer, capacity);
}

IlkText ilk_parameter_get_name(const IlkParameter* parameter) {
  return parameter ? to_c(from_c(parameter)->name) : IlkText{};
}

const IlkType* ilk_parameter_get_type(const IlkParameter* parameter) {
  return parameter ? to_c(from_c(parameter)->type) : nullptr;
}

bool ilk_parameter_is_writable(const IlkParameter* parameter) {
  return parameter && from_c(parameter)->passing == Passing::reference;
}

bool ilk_parameter_has_default(const IlkParameter* parameter) { return parameter && from_c(parameter)->has_default; }

IlkValue ilk_parameter_get_default(const IlkParameter* parameter) {
  return parameter ? to_c(from_c(parameter)->default_value) : IlkValue{};
}

const IlkMetadata* ilk_parameter_get_metadata(const IlkParameter* parameter) {
  return parameter ? to_c(from_c(parameter)->metadata) : nullptr;
}

IlkText ilk_metadata_get_doc(const IlkMetadata* metadata) { return metadata ? to_c(from_c(metadata)->doc) : IlkText{}; }
bool ilk_metadata_is_skipped(const IlkMetadata* metadata) { return metadata && from_c(metadata)->skip; }
bool ilk_metadata_skips_hidden(const IlkMetadata* metadata) { return metadata && from_c(metadata)->skip_hidden; }
bool ilk_metadata_is_required(const IlkMetadata* metadata) { return metadata && from_c(metadata)->required; }
bool ilk_metadata_omits_empty(const IlkMetadata* metadata) { return metadata && from_c(metadata)->omit_empty; }
bool ilk_metadata_adopts(const IlkMetadata* metadata) { return metadata && from_c(metadata)->adopts; }
bool ilk_metadata_is_owned(const IlkMetadata* metadata) { return metadata && from_c(metadata)->owned; }
bool ilk_metadata_is_borrowed(const IlkMetadata* metadata) { return metadata && from_c(metadata)->borrowed; }

IlkText ilk_metadata_get_rename(const IlkMetadata* metadata) {
  return metadata ? to_c(from_c(metadata)->rename) : IlkText{};
}

IlkText ilk_metadata_get_former_name_at(const IlkMetadata* metadata, size_t index) {
  return metadata ? item_at(from_c(metadata)->former_names, index, text_for_c) : IlkText{};
}

IlkText ilk_metadata_get_length_of_at(const IlkMetadata* metadata, size_t index) {
  return metadata ? item_at(from_c(metadata)->length_of, index, text_for_c) : IlkText{};
}

IlkValue ilk_metadata_get_minimum(const IlkMetadata* metadata) {
  return metadata ? to_c(from_c(metadata)->minimum) : IlkValue{};
}

IlkValue ilk_metadata_get_maximum(const IlkMetadata* metadata) {
  return metadata ? to_c(from_c(metadata)->maximum) : IlkValue{};
}

IlkValue ilk_metadata_get_custom_at(const IlkMetadata* metadata, size_t index) {
  return metadata ? item_at(from_c(metadata)->custom, index, [](View value) { return to_c(value); }) : IlkValue{};
}

void ilk_scope_add_class(IlkScope* module, const IlkClassSpec* spec) {
  if (module) module->add(module, ILK_HEAD(ILK_RECORD_NATIVE_CLASS, 0, 0, 0), nullptr, spec, 0);
}

void ilk_scope_add_function(IlkScope* module, const IlkFunctionSpec* spec) {
  if (module) module->add(module, ILK_HEAD(ILK_RECORD_NATIVE_FUNCTION, 0, 0, 0), nullptr, spec, 0);
}
