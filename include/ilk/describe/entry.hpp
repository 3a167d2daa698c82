// ILK_MODULE, and what it asks of the linker.
#pragma once

#include <ilk/core/api.h>
#include <ilk/describe/records.h>

extern "C" {

// The linker gathers every block's part in one section and defines these at its ends.
[[gnu::weak]] ILK_LOCAL extern IlkModulePart __start_ilk_modules[];
[[gnu::weak]] ILK_LOCAL extern IlkModulePart __stop_ilk_modules[];

/// Being inline makes it a weak symbol, which any number of sources may define.
[[gnu::used]] ILK_API inline const IlkModulePart* ilk_module_entry(size_t* count) {
  *count = static_cast<size_t>(__stop_ilk_modules - __start_ilk_modules);
  return __start_ilk_modules;
}
}

#if __has_attribute(no_reorder)
#define ILK_DETAIL_IN_ORDER gnu::no_reorder  // Or GCC emits the variables of a file last to first.
#else
#define ILK_DETAIL_IN_ORDER
#endif

static_assert(sizeof ILK_MODULE_NOTE_OWNER == 4);

/// Begins a block of descriptions, in which `builder` is an ilk::ModuleBuilder. The block runs when its shared object
/// is given to ilk::load, or at ILK_LOAD(name), and never before.
///
///     ILK_MODULE(game, m) { m.type<Player>("game::Player").field<&Player::hp>("hp"); }
#define ILK_MODULE(name, builder)                                                     \
  ILK_DETAIL_MODULE_NOTES;                                                            \
  [[gnu::cold]] static void ilk_describe_##name(::ilk::ModuleBuilder&);               \
  [[gnu::used, gnu::section("ilk_modules"), gnu::aligned(alignof(IlkModulePart)),     \
    ILK_DETAIL_IN_ORDER]] static constinit IlkModulePart ilk_part_##name{             \
      #name, &::ilk::detail::run_block<&ilk_describe_##name>};                        \
  extern "C" ILK_API const IlkModulePart* const ilk_module_##name = &ilk_part_##name; \
  static void ilk_describe_##name([[maybe_unused]] ::ilk::ModuleBuilder& builder)
