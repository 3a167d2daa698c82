#include "reflect/plan.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "core/function.hpp"
#include "core/registry.hpp"

namespace ilk::detail {

struct PlanCache {
  using ById = std::unordered_map<std::uint32_t, TypePlan>;

  ById by_id;
  std::array<const ById::value_type*, 64> recent = {};  // By the id's low bits, which spares the map's division.
  std::uint32_t version = 0;
  std::size_t mortal_count = 0;
};

namespace {

constexpr std::size_t max_mortal_plans = 1024;
constexpr std::size_t max_spliced_steps = 32;

// These have no destructors, so that the destructors of other variables may still run algorithms.
thread_local constinit PlanCache* plan_cache = nullptr;
thread_local constinit std::size_t runs_under_way = 0;
thread_local constinit bool thread_is_ending = false;

struct PlanCacheEnd {
  ~PlanCacheEnd() {
    thread_is_ending = true;
    delete std::exchange(plan_cache, nullptr);
  }
};

/// Classes of the standard library that no description covers, and that have no state worth the name.
bool is_stateless(const Type& type) {
  return type.kind() == Kind::opaque &&
         (type.name() == "std::monostate" || type.name().starts_with("std::enable_shared_from_this<"));
}

bool is_own_state(const Declaration& declaration) {
  return declaration.kind == MemberKind::field && !declaration.is_static && !declaration.is_promoted;
}

Form form_by_kind(const Type& type) {
  switch (type.kind()) {
    case Kind::float32:
    case Kind::complex64:
      return Form::float32;
    case Kind::float64:
    case Kind::complex128:
      return Form::float64;
    case Kind::string:
      return type.is_scalar() ? Form::bytes : type.is_borrowing() ? Form::view : Form::text;
    case Kind::pointer:
      return type.is_scalar() ? Form::bytes : has_shape(type, ILK_SHAPE_WEAK) ? Form::weak : Form::pointer;
    case Kind::func:
      return type.is_scalar() ? Form::bytes : is_builtin(type, builtin_function) ? Form::identity : Form::function;
    case Kind::array:
    case Kind::slice:
      return type.is_borrowing() ? Form::view : Form::sequence;
    case Kind::map:
    case Kind::set:
      return Form::keyed;
    case Kind::optional:
    case Kind::variant:
      return Form::choice;
    case Kind::interface:
      return Form::interface;
    case Kind::structure:
    case Kind::opaque:
      return type.id() < builtin_count || type.is_a(builtin_types[builtin_metaclass]) ? Form::identity : Form::record;
    default:
      return Form::bytes;
  }
}

class Planner {
 public:
  Planner(Plans& plans, const Type& type) : plans_(plans), type_(type), plan_{form_by_kind(type)} {}

  TypePlan make() && {
    if (plan_.form == Form::record && !is_stateless(type_)) {
      if (type_.is_run_time_class()) add_compiled_bases(type_);
      add_fields(type_, {});
      seal_if_incomplete();
    }
    add_steps();
    plan_.has_only_leaves = std::ranges::all_of(plan_.steps, is_leaf, &PlanStep::form);
    plan_.is_all_bytes =
        plan_.steps.size() == 1 && plan_.steps[0].form == Form::bytes && plan_.steps[0].size == type_.size();
    return std::move(plan_);
  }

 private:
  void add_base(const Type& base, Location location) {
    if (plans_.of(base).form != Form::sealed) return add_fields(base, location);
    plan_.fields.push_back({&base, nullptr, location});
  }

  /// A run-time class lists the slots that it inherits as its own, and decides where its compiled bases lie.
  void add_compiled_bases(const Type& ancestor) {
    for (const Base& base : ancestor.bases()) {
      if (!is_first_visit(*base.type)) continue;
      if (base.type->is_run_time_class()) {
        add_compiled_bases(*base.type);
      } else {
        add_base(*base.type, {0, table_of(type_).find_ancestor(*base.type)});
      }
    }
  }

  /// For a base that an object has only once, however many ways lead to it.
  bool is_first_visit(const Type& base) {
    if (std::ranges::count(visited_bases_, &base) != 0) return false;
    visited_bases_.push_back(&base);
    return true;
  }

  void add_fields(const Type& subobject, Location start) {
    for (const Base& base : subobject.bases()) {
      if (subobject.is_run_time_class()) break;
      Location location{start.offset + static_cast<std::size_t>(base.offset), start.virtual_base};
      if (base.is_virtual()) {
        location = {0, table_of(type_).find_ancestor(*base.type)};
        if (!is_first_visit(*base.type)) continue;
      }
      add_base(*base.type, location);
    }
    for (const Declaration& each : table_of(subobject).contents->declarations) {
      if (is_own_state(each))
        plan_.fields.push_back({each.type, &each, {start.offset + each.value, start.virtual_base}});
    }
  }

  void seal_if_incomplete() {
    const Member* equality = type_.find_member("operator==");
    if (equality && equality->owner() == type_) plan_.equality = equality;
    // Without an operator==, a sealed base is left to speak for itself, and a union of plain data goes by its bytes.
    const auto is_unreadable = [&](const StateField& field) {
      if (plan_.equality) return !field.declaration || field.is_overlapping();
      return field.is_overlapping() && !(field.type->lifecycle().flags & ILK_TRIVIAL_COPY);
    };
    if (type_.kind() == Kind::opaque || table_of(type_).contents->has_hidden_state ||
        std::ranges::any_of(plan_.fields, is_unreadable)) {
      plan_.form = Form::sealed;
    }
  }

  void add_steps() {
    if (slots_of(type_).equal) return add({Form::custom, &type_});
    if (plan_.form == Form::record) {
      for (const StateField& field : plan_.fields) add_field_steps(field);
      return;
    }
    const bool is_bytes = type_.kind() == Kind::array && plans_.of(*type_.elem()).is_all_bytes;
    add({is_bytes ? Form::bytes : plan_.form, &type_, {}, type_.size()});
    if (is_complex(type_.kind())) add({plan_.form, &type_, {type_.size() / 2}});
  }

  void add_field_steps(const StateField& field) {
    const PlanStep whole{Form::record, field.type, field.location, field.type->size(), field.declaration};
    const auto as = [](PlanStep step, Form form) { return step.form = form, step; };
    if (field.is_bit_field()) return add(as(whole, Form::bits));
    if (field.is_overlapping()) return add(as(whole, Form::bytes));
    const std::vector<PlanStep>& inner = plans_.of(*field.type).steps;
    const auto is_virtual = [](const PlanStep& step) { return step.location.virtual_base != nullptr; };
    if (inner.size() > max_spliced_steps || std::ranges::any_of(inner, is_virtual)) return add(whole);
    for (PlanStep step : inner) {
      step.location = {field.location.offset + step.location.offset, field.location.virtual_base};
      if (!step.field) step.field = field.declaration;
      add(step);
    }
  }

  void add(const PlanStep& step) {
    PlanStep* last = plan_.steps.empty() ? nullptr : &plan_.steps.back();
    if (last && last->form == Form::bytes && step.form == Form::bytes &&
        last->location.virtual_base == step.location.virtual_base &&
        last->location.offset + last->size == step.location.offset) {
      last->size += step.size;
    } else {
      plan_.steps.push_back(step);
    }
  }

  Plans& plans_;
  const Type& type_;
  TypePlan plan_;
  std::vector<const Type*> visited_bases_;
};

}  // namespace

Plans::Plans() {
  if (runs_under_way == max_nesting) {
    Error::adopt(fail(ErrorKind::unsupported, {"the value is nested more than ", max_nesting,
                                               " deep in parts that must be handled one within another"}))
        .rethrow();
  }
  if (!plan_cache) {
    if (!thread_is_ending) thread_local const PlanCacheEnd end;
    plan_cache = new PlanCache;
  }
  cache_ = plan_cache;
  const std::uint32_t version = tables_version.load(std::memory_order_relaxed);
  if (runs_under_way == 0 && (cache_->version != version || cache_->mortal_count > max_mortal_plans))
    *cache_ = {.by_id = {}, .version = version};
  ++runs_under_way;
}

Plans::~Plans() {
  if (--runs_under_way == 0 && thread_is_ending) delete std::exchange(plan_cache, nullptr);
}

const TypePlan& Plans::find(const Type& type) {
  const auto*& recent = cache_->recent[type.id() % cache_->recent.size()];
  if (recent && recent->first == type.id()) return recent->second;
  auto known = cache_->by_id.find(type.id());
  if (known == cache_->by_id.end()) {
    known = cache_->by_id.emplace(type.id(), Planner(*this, type).make()).first;
    cache_->mortal_count += !type.is_immortal();
  }
  recent = &*known;
  return known->second;
}

Referent referent_of(Raw place) {
  const Type& type = place.type();
  if (!shares_elements(type)) return {&type, place.payload};
  if (void* data = nullptr; find_data(place, data)) return {&type, word(data), length_of(place) + 1};
  return {&type, load<IlkWord>(pointer(place.payload)), 1};
}

Raw subject_of(Raw value) {
  Raw place = checked(place_of(value));
  while (place.type().kind() == Kind::interface) place = checked(place_of(content_of(place)));
  return place.type().kind() == Kind::structure ? most_derived(place) : place;
}

Raw owned_by(Raw place) {
  void* target = target_of(place);
  if (!target) return done();
  return has_shape(place.type(), ILK_SHAPE_COUNTED) ? most_derived(place_of(counted_target(place)))
                                                    : pointee_of(place, target);
}

Raw check_whole(Raw place) {
  const std::type_info* declared = TypeState::of(place.type()).rtti.load(std::memory_order_acquire);
  const std::type_info* real = declared ? rtti_of_object(pointer(place.payload)) : nullptr;
  // A run-time class's compiled part is a class of its own, which is all of the object.
  if (!real || same_key(*real, *declared) || !TypeState::of(place.type()).key) return place;
  return fail(ErrorKind::unsupported,
              {"this ", place.type(), " is a ", demangle(real->name()), ", which is not described"});
}

std::size_t alternative_of(Raw place) {
  const auto& operations = operations_of<IlkChoiceOperations>(place.type());
  std::size_t alternative = 0;
  return operations.get(&operations, pointer(place.payload), &alternative) ? alternative + 1 : 0;
}

Referent viewed_by(Raw place) {
  if (place.type().kind() == Kind::string) return {&place.type(), word(text_at(place).data()), length_of(place)};
  void* data = nullptr;
  find_data(place, data);
  return {&place.type(), word(data), length_of(place)};
}

IlkWord function_identity(Raw place) {
  if (is_null_function(place)) return 0;
  if (!has_shape(place.type(), ILK_SHAPE_COUNTED)) return place.payload;
  return static_cast<const Value*>(pointer(place.payload))->raw().payload;
}

Raw within_field(Raw failure, std::string_view verb, const Declaration* field) {
  if (!field) return failure;
  return within(failure, {"cannot ", verb, " ", *field->owner, "::", field->name.text(), ": "}, field->name.text());
}

Raw fail_incomparable(const Type& type) {
  if (shares_elements(type)) return fail(ErrorKind::unsupported, {type, " is not comparable; use deep_equal"});
  return fail(ErrorKind::unsupported, {type, " has state that ilk cannot read, and no described operator=="});
}

std::vector<KeyedEntry> entries_of(Raw place) {
  Pass pass;
  checked(start_pass(place, pass));
  std::vector<KeyedEntry> entries;
  entries.reserve(pass.length);
  while (entries.size() < pass.length) {
    const Raw element = next_element(pass);
    entries.push_back(place.type().kind() == Kind::set ? KeyedEntry{element, done()} : KeyedEntry{pass.key, element});
  }
  return entries;
}

}  // namespace ilk::detail
