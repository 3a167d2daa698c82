// Reloading a module, and carrying values over into its new types.
//
//     if (game.has_changed()) {
//       game = ilk::reload(game).value();
//       world = ilk::migrate(world).value();
//     }
#pragma once

#include <vector>

#include <ilk/module/module.hpp>

namespace ilk {

/// Maps the present build of a reloadable module beside the old ones, and gives it. From then on names resolve to its
/// types, while old objects keep working on the old code. If the file's content is unchanged, this gives the newest
/// generation and adds nothing. After a failure the old version is still in service. Any thread may reload at any time.
ILK_API Result<Module> reload(Module module) noexcept;

/// What `type` has become through reloads, which is `type` itself if it is not made of any reloaded class. A composed
/// type or a run-time class is made again from the new parts, once. Fails if the new build has no such type.
ILK_API Result<const Type&> newest(const Type& type) noexcept;

struct MigrateOptions {
  /// What cannot be carried over is left as the new type's constructor made it, instead of being an error.
  bool allow_loss = false;
  /// If given, it is set to what was or would be lost, with one entry for each field and kind of error.
  std::vector<Error>* losses = nullptr;
};

/// A copy of the value and of all that it owns, in the newest types, with the same sharing and the same cycles. Fields
/// match by name or by `former_name`, and new ones keep their initialisers. Whatever would be lost is an error that
/// names it. The old value is never changed.
ILK_API Result<Value> migrate(const Handle& value, const MigrateOptions& options = {}) noexcept;

}  // namespace ilk
