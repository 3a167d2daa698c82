// migrate: a deep copy into the newest types, which notes what it cannot carry over.
#include <algorithm>
#include <map>

#include <ilk/core/binding.hpp>
#include <ilk/module/reload.hpp>

#include "core/binary.hpp"
#include "core/immortal.hpp"
#include "module/loader.hpp"
#include "module/losses.hpp"
#include "module/matching.hpp"
#include "module/moves.hpp"
#include "module/scalars.hpp"
#include "reflect/copier.hpp"

namespace ilk {
namespace detail {
namespace {

/// Whether one of the first `count` words at `place` is an address in a generation that has been replaced.
bool refers_to_old_code(Raw place, std::size_t count) {
  const auto lock = lock_registry();
  for (std::size_t position = 0; position < std::min(count, place.type().size() / sizeof(void*)); ++position) {
    if (binary_at(load<const void*>(pointer(place.payload + position * sizeof(void*)))).is_retired()) return true;
  }
  return false;
}

bool is_choice(const Type& type) { return type.kind() == Kind::optional || type.kind() == Kind::variant; }

[[noreturn]] void refuse_change(const Type& to, const Type& from) {
  throw Error::adopt(fail(ErrorKind::wrong_type, {"expected ", to, ", got ", from}));
}

[[noreturn]] void refuse_to_share() {
  throw Error::adopt(
      fail(ErrorKind::lifetime, {"a destructor might free what it points to; if none does, mark it ilk::borrowed"}));
}

class Migrator final : public Copier {
 public:
  using Copier::Copier;

  Losses losses;

 private:
  /// A raw pointer or a view, in the old value and in the new.
  struct Borrow {
    Raw target;
    Raw source;
    Context context;
  };

  const Result<const Type&>& find_newest(const Type& type) {
    const auto known = newest_.find(&type);
    return (known != newest_.end() ? known : newest_.emplace(&type, newest(type)).first)->second;
  }

  const Type& type_for(const Type& type) override { return find_newest(type).value(); }

  /// As a deep copy sees it, but that raw pointers and functions need a look.
  bool copies_itself(const Type& type) override {
    const auto [known, is_new] = copies_itself_.try_emplace(&type, false);
    bool& answer = known->second;
    if (is_new && !type.is_borrowing() && type.kind() != Kind::func && !is_disguised_pointer(type))
      answer = has_deep_copy(type, plans_.of(type));
    return answer;
  }

  /// An unchanged object that cannot be seen into, such as a service of the host's, is no part of the state.
  bool shares(Raw place) override {
    if (Copier::shares(place)) return true;
    const Type& type = place.type();
    if (!is_closed(place)) return false;
    const Result<const Type&>& now = find_newest(type);
    return now && *now == type && !refers_to_old_code(place, 1);
  }

  /// An instance of a run-time class is closed if it has a slot that can be neither copied nor seen into.
  bool is_closed(Raw place) {
    const TypePlan& plan = plans_.of(place.type());
    if (!place.type().is_run_time_class())
      return plan.form == Form::sealed || Value::adopt(check_whole(place)).raw().failed();
    return std::ranges::any_of(plan.fields, [](const StateField& field) {
      return field.declaration && field.type->kind() == Kind::opaque && !field.type->is_copyable();
    });
  }

  Value begin(Raw source, const Type& type) override {
    if (type == source.type() && is_class(type) && type.is_copyable())
      return Value::adopt(checked(make_copy(Raw::of(type, 0, source.payload))));
    if (type == source.type() || type.is_default_constructible() || type.is_run_time_class())
      return Copier::begin(source, type);
    for (const Overload* constructor : type.constructors()) {
      if (Result<Value> made = construct_from_fields(*constructor, source)) return *std::move(made);
    }
    if (!(type.lifecycle().flags & ILK_TRIVIAL_COPY) || type.has_hidden_state()) checked(fail_without_default(type));
    Blank blank(type);
    std::memset(blank.storage(), 0, type.size());
    return Value::adopt(blank.finish());
  }

  /// Gives each parameter the old field of its name.
  Result<Value> construct_from_fields(const Overload& constructor, Raw source) {
    std::vector<View> fields;
    for (const Parameter& parameter : constructor.parameters) {
      const Result<View> field = View(source).read_only().field(parameter.name);
      if (!field && parameter.has_default) break;
      if (!field) return field.error();
      if (!copies_itself(field->type())) return Error(ErrorKind::unsupported, "the new object would refer to the old");
      fields.push_back(*field);
    }
    return constructor.owner->create_with({fields});
  }

  void finish_later(Raw begun, Raw source) override {
    if (begun.type() == source.type() && copies_itself(source.type())) {
      moves_.note(lasting(begun), source);
      moves_.note_contents(lasting(begun), source);
    }
    Copier::finish_later(begun, source);
  }

  Raw copy_of_immediate(Raw scalar) override {
    const Type& type = type_for(scalar.type());
    if (type == scalar.type()) return scalar;
    if (type.is_borrowing() && scalar.payload != 0) refuse_borrow(scalar);
    return type.is_borrowing() ? Raw::of(type, Raw::immediate, 0) : migrate_scalar(type, scalar);
  }

  void fill(Raw target, Raw source) override {
    carry(target, source);
    moves_.note(lasting(target), source);
  }

  void carry(Raw target, Raw source) {
    const Type &to = target.type(), &from = source.type();
    if (to == from && copies_itself(from)) {
      Copier::fill(target, source);
      return moves_.note_contents(lasting(target), source);
    }
    if (is_disguised_pointer(from)) return carry_disguised_pointer(source);
    if (is_borrowed_data(to) && is_borrowed_data(from)) return borrows_.push_back({target, source, context_});
    if (to.kind() == Kind::func && from.kind() == Kind::func) return carry_function(target, source);
    if (to.is_scalar() && from.is_scalar()) return carry_scalar(target, source);
    if (is_class(to) && is_class(from)) return carry_fields(target, source);
    if (to == from || (to.kind() == Kind::interface && from.kind() == Kind::interface && !to.elem()))
      return Copier::fill(target, source);
    if (is_choice(to) || is_choice(from)) return carry_choice(target, source);
    if (is_plain_data(from) && is_plain_data(to)) return convert_whole(target, source);
    if (to.is_borrowing() || from.is_borrowing()) refuse_change(to, from);
    if (is_sequence(to) ? is_sequence(from) : is_keyed(to) && to.kind() == from.kind())
      return fill_container(target, source);
    if (to.kind() == Kind::pointer && from.kind() == Kind::pointer && may_point_alike(to, from))
      return fill_pointer(target, source);
    if (!is_plain_data(from)) refuse_change(to, from);
    convert_whole(target, source);
  }

  static void carry_scalar(Raw target, Raw source) {
    const IlkWord bits = migrate_scalar(target.type(), source).payload;
    std::memcpy(pointer(target.payload), &bits, target.type().size());
  }

  void convert_whole(Raw target, Raw source) {
    checked(assign(target, source));
    moves_.note_contents(lasting(target), source);
  }

  /// One that was never set means the same everywhere.
  static void carry_disguised_pointer(Raw source) {
    const std::string_view bytes(static_cast<const char*>(pointer(source.payload)), source.type().size());
    if (bytes.find_first_not_of('\0') != std::string_view::npos)
      checked(fail(ErrorKind::lifetime, {"a copy of this ", source.type(), " could refer to the old value"}));
  }

  /// Whether it holds no class, enum or pointer, so that the conversion routine can take it as a whole.
  static bool is_plain_data(const Type& type) {
    const Kind kind = type.kind();
    if (has_elements(type) && !type.is_borrowing() && !shares_elements(type))
      return std::ranges::all_of(structure_of(type).parts, [](PassedType part) { return is_plain_data(*part.type); });
    return kind == Kind::boolean || is_number(kind) || is_complex(kind) || kind == Kind::string;
  }

  /// A sole owner may become one of several, but not the other way round.
  static bool may_point_alike(const Type& to, const Type& from) {
    return structure_of(to).flags == structure_of(from).flags ||
           (is_unique(from) && is_shared(to) && !has_shape(to, ILK_SHAPE_WEAK));
  }

  static void carry_function(Raw target, Raw source) {
    if (View(source).is_null()) return reset_to_default(target);
    // What ilk has wrapped is wrapped again, by the new code.
    if (const View wrapped = callable_in(View(source)).callable; !wrapped.is_void())
      return static_cast<void>(checked(assign(target, wrapped.raw())));
    if (!has_shape(source.type(), ILK_SHAPE_COUNTED) && refers_to_old_code(source, source.type().size()))
      checked(fail(ErrorKind::unsupported, {"it holds a function of the old build"}));
    checked(assign(target, source));
  }

  void carry_choice(Raw target, Raw source) {
    const Type &to = target.type(), &from = source.type();
    const Raw content = is_choice(from) ? content_of(source) : source;
    if (View(content).is_void()) {
      if (to.kind() != Kind::optional) checked(fail(ErrorKind::null_value, {"expected ", to, ", got nothing"}));
      return reset_to_default(target);
    }
    if (!is_choice(to)) return fill_later(target, content, context_.field);
    if (to.kind() == Kind::optional) return fill_alternative(target, 1, content);

    const std::span<const PassedType> alternatives = to.alternatives();
    const std::size_t position = from.kind() == Kind::variant ? alternative_of(source) - 1 : alternatives.size();
    const Type& wanted = type_for(content.type());
    if (position < alternatives.size() && *alternatives[position].type == wanted)
      return fill_alternative(target, position + 1, content);
    const auto found = std::ranges::find(alternatives, &wanted, &PassedType::type);
    if (found != alternatives.end())
      return fill_alternative(target, static_cast<std::size_t>(found - alternatives.begin()) + 1, content);
    if (!is_plain_data(content.type())) refuse_change(to, content.type());
    convert_whole(target, content);
  }

  void carry_fields(Raw target, Raw source) {
    const Type &to = target.type(), &from = source.type();
    auto known = matches_.find({&to, &from});
    if (known == matches_.end()) known = matches_.emplace(std::pair(&to, &from), match_fields(plans_, to, from)).first;
    const FieldMatch& match = known->second;
    const Context outer = context_;
    for (const Type* unseen : match.unseen) {
      if (part_of(target, *unseen) && part_of(source, *unseen) && (unseen->lifecycle().flags & ILK_CAN_COPY_ASSIGN)) {
        checked(assign_from(pointer(part_of(target, *unseen)), Raw::of(*unseen, 0, part_of(source, *unseen))));
      } else {
        losses.add(fail(ErrorKind::unsupported, {*unseen, " has state that its description does not list"}),
                   outer.field, unseen);
      }
    }
    for (const FieldPath& field : match.removed) {
      if (!losses.has(ErrorKind::no_such_member, field.declaration, field.type))
        losses.add(fail(ErrorKind::no_such_member, {"the new ", to, " has no such field"}), field.declaration,
                   field.type);
    }
    if (from.is_run_time_class() && to.is_run_time_class()) fill_dict(target, source);
    for (const auto& [now, old, may_be_freed] : match.pairs) {
      context_.field = now.declaration ? now.declaration : outer.field;
      context_.may_be_freed =
          (outer.may_be_freed || may_be_freed) && !(now.declaration && now.declaration->metadata->borrowed);
      const Raw failure = guarded_walk(
          [&] { return carry_field(now.place_in(target), old.place_in(source), old.declaration), done(); });
      if (failure.failed()) report(Error::adopt(failure));
    }
    context_ = outer;
  }

  void carry_field(Raw target, Raw source, const Declaration* old_field) {
    const Type &to = target.type(), &from = source.type();
    if (!old_field) return static_cast<void>(checked(assign_from(pointer(target.payload), source)));
    const Declaration& field = *context_.field;
    if (field.is_overlapping || old_field->is_overlapping) {
      if (context_.may_be_freed && holds_borrow(from)) refuse_to_share();
      return migrate_union_member(target, field, source, *old_field);
    }
    const bool are_numbers = to.is_scalar() && from.is_scalar() && !to.is_borrowing() && !from.is_borrowing();
    const bool have_addresses = field.bit_width == 0 && old_field->bit_width == 0;
    if (!are_numbers) return have_addresses ? fill_later(target, source, &field) : refuse_change(to, from);
    if (have_addresses) moves_.note(lasting(target), source);
    migrate_scalar_field(target, field, source, *old_field);
  }

  /// For the member of a union, which is carried as bytes.
  bool holds_borrow(const Type& type) {
    if (type.kind() == Kind::array && !type.is_borrowing()) return holds_borrow(*type.elem());
    return is_borrowed_data(type) || std::ranges::any_of(plans_.of(type).fields, [&](const StateField& field) {
             return holds_borrow(*field.type);
           });
  }

  /// A place in the new value, with no address if it is yet to move.
  [[nodiscard]] Raw lasting(Raw target) const { return context_.will_move ? Raw::of(target.type(), 0, 0) : target; }

  /// Raw pointers are never followed, but those that point into the value are made to point into the new one.
  bool settle() override {
    std::vector<IlkWord>& borrowed = hindsight_.borrowed;
    if (borrowed.empty()) {
      for (const Borrow& borrow : borrows_) borrowed.push_back(borrowed_address(borrow.source));
      std::erase(borrowed, 0);
      std::ranges::sort(borrowed);
      borrowed.erase(std::ranges::unique(borrowed).begin(), borrowed.end());
      if (!borrowed.empty()) return false;
    }
    for (const Borrow& borrow : borrows_) {
      context_ = borrow.context;
      const Raw failure = guarded_walk([&] { return point_anew(borrow.target, borrow.source), done(); });
      if (!failure.failed()) continue;
      report(Error::adopt(failure));
      // An object that began as a copy has the old pointer.
      if (borrowed_address(borrow.target) == borrowed_address(borrow.source)) reset_to_default(borrow.target);
    }
    return true;
  }

  void point_anew(Raw target, Raw source) {
    if (borrowed_address(source) == 0) return reset_to_default(target);
    if (moves_.point_anew(target, source)) return;
    if (target.type() != source.type()) refuse_borrow(source);
    if (context_.may_be_freed && !is_static_storage(pointer(borrowed_address(source)))) refuse_to_share();
    overwrite(target, source);
  }

  [[noreturn]] static void refuse_borrow(Raw source) {
    throw Error::adopt(
        fail(ErrorKind::lifetime, {"this ", source.type(), " points to something old that the value does not own"}));
  }

  void report(Error failure) override {
    const bool is_loss = failure.kind() != ErrorKind::exception && failure.kind() != ErrorKind::out_of_memory;
    if (is_loss) return losses.add(std::move(failure).detach(), context_.field);
    checked(within_field(std::move(failure).detach(), "migrate", context_.field));
  }

  std::unordered_map<const Type*, Result<const Type&>> newest_;
  std::unordered_map<const Type*, bool> copies_itself_;
  std::map<std::pair<const Type*, const Type*>, FieldMatch> matches_;
  std::vector<Borrow> borrows_;
  Moves moves_{plans_, hindsight_.borrowed};
};

}  // namespace
}  // namespace detail

Result<Value> migrate(const Handle& value, const MigrateOptions& options) noexcept {
  using namespace detail;
  return Result<Value>(guarded_walk([&] {
    if (options.losses) options.losses->clear();
    for (Copier::Hindsight hindsight;;) {
      // A reload meanwhile would leave types of two generations side by side.
      const std::uint64_t retirement = last_retirement();
      Migrator migrator(hindsight);
      std::optional<Value> copy = migrator.try_copy(value.raw());
      if (!copy || last_retirement() != retirement) continue;
      if (options.losses) *options.losses = migrator.losses.errors();
      if (!migrator.losses.errors().empty() && !options.allow_loss) return migrator.losses.as_failure();
      return migrator.keep(), copy->detach();
    }
  }));
}

}  // namespace ilk
