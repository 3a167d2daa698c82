#include "core/lifetime.hpp"

#include "core/failure.hpp"
#include "core/table.hpp"

namespace ilk::detail {
namespace {

std::string pure_functions(const Type& type) {
  std::string pure;
  std::string virtuals;  // A description by hand cannot say which of them are pure.
  for (const Member* member : type.members()) {
    for (const Overload* overload : member->overloads()) {
      if (overload->is_pure) pure += (pure.empty() ? "; it lacks " : ", ") + overload->signature();
      if (overload->is_virtual)
        virtuals += (virtuals.empty() ? "; its virtual functions are " : ", ") + overload->signature();
    }
  }
  return pure.empty() ? virtuals : pure;
}

Raw cannot(std::string_view verb, Raw source, bool could_move) {
  if (&source.type().lifecycle() == &no_lifecycle) return check_constructible(source.type());
  return fail(ErrorKind::unsupported,
              {source.type(), " cannot be ", verb, std::string_view(could_move ? "; it can only be moved" : "")});
}

}  // namespace

Raw check_constructible(const Type& type) {
  if (type.is_abstract()) {
    return fail(ErrorKind::unsupported, {type, " is abstract", [&type] { return pure_functions(type); }});
  }
  if (&type.lifecycle() == &no_lifecycle)
    return fail(ErrorKind::unsupported, {"nothing is known about ", type, " but its name"});
  if (!type.is_destructible()) return fail(ErrorKind::unsupported, {type, " has no destructor that ilk may call"});
  return done();
}

Raw fail_without_default(const Type& type) {
  const Raw refusal = check_constructible(type);
  return refusal.failed() ? refusal : fail(ErrorKind::unsupported, {type, " has no default constructor"});
}

Raw construct_from(void* storage, Raw source) {
  const IlkLifecycle& lifecycle = source.type().lifecycle();
  const bool moves = (source.tag & Raw::movable) && (lifecycle.flags & ILK_CAN_MOVE);
  if (!moves && !(lifecycle.flags & ILK_CAN_COPY)) return cannot("copied", source, lifecycle.flags & ILK_CAN_MOVE);
  if (lifecycle.flags & ILK_TRIVIAL_COPY) {
    std::memcpy(storage, bytes_of(source), lifecycle.size);
  } else {
    std::memset(storage, 0, lifecycle.size);
    lifecycle.manage(&lifecycle, moves ? ILK_MOVE : ILK_COPY, storage, bytes_of(source));
  }
  return done();
}

Raw make_copy(Raw source) {
  if (!source.type().is_destructible()) return check_constructible(source.type());
  Blank blank(source.type());
  const Raw made = construct_from(blank.storage(), source);
  return made.failed() ? made : blank.finish();
}

Raw assign_from(void* target, Raw source) {
  const IlkLifecycle& lifecycle = source.type().lifecycle();
  const bool moves = (source.tag & Raw::movable) && (lifecycle.flags & ILK_CAN_MOVE_ASSIGN);
  if (!moves && !(lifecycle.flags & ILK_CAN_COPY_ASSIGN)) {
    return cannot("assigned", source, lifecycle.flags & ILK_CAN_MOVE_ASSIGN);
  }
  if (!lifecycle.manage) {
    std::memmove(target, bytes_of(source), lifecycle.size);
  } else if (target != bytes_of(source)) {
    lifecycle.manage(&lifecycle, moves ? ILK_MOVE_ASSIGN : ILK_COPY_ASSIGN, target, bytes_of(source));
  }
  return done();
}

Raw fail_given_away(const Type& type) noexcept {
  return fail(ErrorKind::null_value, {"this ", type, " has been given away"});
}

}  // namespace ilk::detail
