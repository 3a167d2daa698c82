/* Modules and types, and what they say about themselves. All that these functions lend lasts as long as its type. */
#pragma once

#include <ilk/capi/base.h>
#include <ilk/describe/native_class.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct IlkModule IlkModule;
typedef struct IlkMember IlkMember;
typedef struct IlkOverload IlkOverload;
typedef struct IlkParameter IlkParameter;
typedef struct IlkMetadata IlkMetadata;

/* Modules are never unloaded, so they need no release. A file that is already loaded gives the same module. */
ILK_API const IlkModule* ilk_module_load(const char* path, IlkError** error);
ILK_API IlkText ilk_module_get_name(const IlkModule* module);
ILK_API IlkText ilk_module_get_path(const IlkModule* module);
ILK_API const IlkType* ilk_module_get_type(const IlkModule* module, const char* name, IlkError** error);
ILK_API size_t ilk_module_get_type_count(const IlkModule* module);
ILK_API const IlkType* ilk_module_get_type_at(const IlkModule* module, size_t index);
/* A type whose static members are the module's free functions, variables and constants, by qualified name. */
ILK_API const IlkType* ilk_module_get_scope(const IlkModule* module);

/* Gives the newest generation, having loaded the file if it has changed. After a failure the old one is in service. */
ILK_API const IlkModule* ilk_module_reload(const IlkModule* module, IlkError** error);
/* Whether a reload is worth trying. It costs one stat. */
ILK_API bool ilk_module_has_changed(const IlkModule* module);
ILK_API bool ilk_module_is_reloadable(const IlkModule* module);
/* 1 for the first build that was loaded, and one more for each reload. */
ILK_API size_t ilk_module_get_generation(const IlkModule* module);
/* What reloads have made of `type`. It lasts as long as `type` does. */
ILK_API const IlkType* ilk_type_get_newest(const IlkType* type, IlkError** error);

/* Finds a built-in or described type anywhere in the process. */
ILK_API const IlkType* ilk_get_type(const char* name, IlkError** error);
/* Stores as many of the described types as fit, and gives how many there are. */
ILK_API size_t ilk_get_types(const IlkType** types, size_t capacity);

/* Makes a type of a C struct, for the life of the process. Fails, with the reason, if `spec` is inconsistent or its
 * name is taken. */
ILK_API const IlkType* ilk_class_register(const IlkClassSpec* spec, IlkError** error);

/* Compiled and registered types are immortal, and for them these do nothing. */
ILK_API const IlkType* ilk_type_retain(const IlkType* type);
ILK_API void ilk_type_release(const IlkType* type);

/* Unique in the process, never reused, and never 0. */
ILK_API uint32_t ilk_type_get_id(const IlkType* type);
ILK_API IlkText ilk_type_get_name(const IlkType* type);
ILK_API enum IlkKind ilk_type_get_kind(const IlkType* type);
ILK_API size_t ilk_type_get_size(const IlkType* type);
ILK_API size_t ilk_type_get_align(const IlkType* type);
/* IlkLifecycleFlags, such as ILK_CAN_COPY. */
ILK_API uint32_t ilk_type_get_abilities(const IlkType* type);
/* Whether it has any of these IlkShapeFlags. */
ILK_API bool ilk_type_has_shape(const IlkType* type, uint32_t flags);
ILK_API bool ilk_type_is_abstract(const IlkType* type);
ILK_API bool ilk_type_is_a(const IlkType* type, const IlkType* base);
ILK_API const IlkMetadata* ilk_type_get_metadata(const IlkType* type);

/* What a pointer points to, what a container or an optional holds, or an enum's underlying type. */
ILK_API const IlkType* ilk_type_get_elem(const IlkType* type);
ILK_API const IlkType* ilk_type_get_key(const IlkType* type);
/* Of an array. */
ILK_API size_t ilk_type_get_length(const IlkType* type);

/* Each list gives null, or false, past its end. */
ILK_API const IlkType* ilk_type_get_base_at(const IlkType* type, size_t index);
ILK_API const IlkType* ilk_type_get_alternative_at(const IlkType* type, size_t index);
ILK_API const IlkType* ilk_type_get_parameter_at(const IlkType* type, size_t index);
ILK_API const IlkType* ilk_type_get_result_at(const IlkType* type, size_t index);
ILK_API const IlkOverload* ilk_type_get_constructor_at(const IlkType* type, size_t index);
ILK_API bool ilk_type_get_enumerator_at(const IlkType* type, size_t index, IlkText* name, int64_t* value);
/* Own and inherited members, bases' first. */
ILK_API const IlkMember* ilk_type_get_member_at(const IlkType* type, size_t index);
ILK_API size_t ilk_type_get_member_count(const IlkType* type);
ILK_API const IlkMember* ilk_type_get_member(const IlkType* type, IlkText name, IlkError** error);

/* The numbers are those of ilk::MemberKind. */
typedef enum IlkMemberKind {
  ILK_MEMBER_FIELD,
  ILK_MEMBER_PROPERTY,
  ILK_MEMBER_VARIABLE,
  ILK_MEMBER_CONSTANT,
  ILK_MEMBER_FUNCTION,
} IlkMemberKind;

ILK_API IlkText ilk_member_get_name(const IlkMember* member);
ILK_API IlkMemberKind ilk_member_get_kind(const IlkMember* member);
ILK_API const IlkType* ilk_member_get_owner(const IlkMember* member);
/* Void for a function. */
ILK_API const IlkType* ilk_member_get_type(const IlkMember* member);
ILK_API size_t ilk_member_get_offset(const IlkMember* member);
ILK_API bool ilk_member_is_static(const IlkMember* member);
ILK_API bool ilk_member_is_read_only(const IlkMember* member);
ILK_API const IlkMetadata* ilk_member_get_metadata(const IlkMember* member);
ILK_API const IlkOverload* ilk_member_get_overload_at(const IlkMember* member, size_t index);

ILK_API const IlkType* ilk_overload_get_result(const IlkOverload* overload);
ILK_API const IlkParameter* ilk_overload_get_parameter_at(const IlkOverload* overload, size_t index);
ILK_API bool ilk_overload_is_static(const IlkOverload* overload);
ILK_API bool ilk_overload_is_const(const IlkOverload* overload);
ILK_API const IlkMetadata* ilk_overload_get_metadata(const IlkOverload* overload);
/* As snprintf. */
ILK_API size_t ilk_overload_write_signature(const IlkOverload* overload, char* buffer, size_t capacity);

ILK_API IlkText ilk_parameter_get_name(const IlkParameter* parameter);
ILK_API const IlkType* ilk_parameter_get_type(const IlkParameter* parameter);
/* Whether the function may change the caller's value. */
ILK_API bool ilk_parameter_is_writable(const IlkParameter* parameter);
ILK_API bool ilk_parameter_has_default(const IlkParameter* parameter);
/* Void if only the function itself knows its default. */
ILK_API IlkValue ilk_parameter_get_default(const IlkParameter* parameter);
ILK_API const IlkMetadata* ilk_parameter_get_metadata(const IlkParameter* parameter);

ILK_API IlkText ilk_metadata_get_doc(const IlkMetadata* metadata);
/* The name to use in stored data; empty for the declared one. */
ILK_API IlkText ilk_metadata_get_rename(const IlkMetadata* metadata);
ILK_API IlkText ilk_metadata_get_former_name_at(const IlkMetadata* metadata, size_t index);
/* These give the notes ilk::skip, skip_hidden, required and omit_empty, which concern stored data. */
ILK_API bool ilk_metadata_is_skipped(const IlkMetadata* metadata);
ILK_API bool ilk_metadata_skips_hidden(const IlkMetadata* metadata);
ILK_API bool ilk_metadata_is_required(const IlkMetadata* metadata);
ILK_API bool ilk_metadata_omits_empty(const IlkMetadata* metadata);
/* Whether the callee will delete this parameter's object, and whether this function's result is the caller's. */
ILK_API bool ilk_metadata_adopts(const IlkMetadata* metadata);
ILK_API bool ilk_metadata_is_owned(const IlkMetadata* metadata);
ILK_API bool ilk_metadata_is_borrowed(const IlkMetadata* metadata);
/* The buffers that a note says this parameter is the length of. One empty name says that it is no length at all. */
ILK_API IlkText ilk_metadata_get_length_of_at(const IlkMetadata* metadata, size_t index);
/* Void where there is no limit. */
ILK_API IlkValue ilk_metadata_get_minimum(const IlkMetadata* metadata);
ILK_API IlkValue ilk_metadata_get_maximum(const IlkMetadata* metadata);
/* The user's own values. */
ILK_API IlkValue ilk_metadata_get_custom_at(const IlkMetadata* metadata, size_t index);

#ifdef __cplusplus
}
#endif
