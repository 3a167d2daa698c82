#include "describe/recording.hpp"

#include "core/immortal.hpp"

namespace ilk::detail {

namespace {

/// `name` less the inline namespaces in it. It is `name` itself if there are none.
const char* without_inline_namespaces(const char* name, Recording& recording) {
  std::string text = std::string("::") + name;
  const std::size_t size = text.size();
  for (const std::string_view scope : recording.inline_namespaces) {
    const std::string part = "::" + std::string(scope) + "::";
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size() - 2);
  }
  return text.size() == size ? name : copy_text(std::string_view(text).substr(2), recording.memory).data();
}

}  // namespace

Scope::Scope(Recording& recording, const Record& opening) : IlkScope{record}, opening(opening), recording_(recording) {}

IlkScope* Scope::record(IlkScope* self, std::uint64_t head, const char* name, const void* detail,
                        IlkWord value) noexcept {
  auto& scope = *static_cast<Scope*>(self);
  Recording& recording = scope.recording_;
  std::pmr::polymorphic_allocator<> allocator(&recording.memory);
  try {
    Record made{head, name ? copy_text(name, recording.memory).data() : nullptr, detail, value, *scope.end_};
    if (made.kind() == ILK_RECORD_INLINE_NAMESPACE) return recording.inline_namespaces.push_back(made.text()), self;
    const bool is_qualified = made.kind() == ILK_RECORD_SKIPPED || made.kind() == ILK_RECORD_SHIM ||
                              (&scope == &recording.globals && made.kind() <= ILK_RECORD_SETTER);
    if (is_qualified && name && !recording.inline_namespaces.empty()) {
      const char* const full = std::exchange(made.name, without_inline_namespaces(made.name, recording));
      if (made.kind() == ILK_RECORD_TYPE && made.name != full)
        recording.aliases.push_back({ILK_RECORD_ALIAS, full, detail, 0, nullptr});
    }
    if (made.kind() == ILK_RECORD_TYPE)
      return recording.types.emplace_back(allocator.new_object<Scope>(recording, made));
    if (made.kind() == ILK_RECORD_SHIM)
      return recording.shims.emplace_back(allocator.new_object<Scope>(recording, made));
    if (made.kind() == ILK_RECORD_ALIAS) {
      recording.aliases.push_back(made);
      return self;
    }
    if (made.kind() == ILK_RECORD_NATIVE_CLASS || made.kind() == ILK_RECORD_NATIVE_FUNCTION) {
      recording.natives.push_back(made);
      return self;
    }
    scope.has_deferred_ |= made.kind() == ILK_RECORD_DEFERRED;
    *scope.end_ = allocator.new_object<Record>(made);
    scope.end_ = &(*scope.end_)->next;
  } catch (const std::bad_alloc&) {
    recording.is_out_of_memory = true;
  }
  return self;
}

/// Each DEFERRED record is replaced by those that it emits.
void Scope::expand() const {
  if (!has_deferred_) return;
  for (Record** link = &first_; *link;) {
    Record* const deferred = *link;
    if (deferred->kind() != ILK_RECORD_DEFERRED) {
      link = &deferred->next;
      continue;
    }
    *link = deferred->next;
    end_ = link;
    reinterpret_cast<void (*)(IlkScope*, const void*)>(deferred->value)(const_cast<Scope*>(this), deferred->detail);
    if (std::exchange(recording_.is_out_of_memory, false)) {
      *link = deferred;
      throw std::bad_alloc();
    }
  }
  has_deferred_ = false;
}

void Recording::for_each_use(const std::function<void(const IlkTypeUse&)>& visit) const {
  const auto visit_record = [&](const Record& record) {
    const IlkRecordKind kind = record.kind();
    const bool is_data = kind == ILK_RECORD_BASE || kind == ILK_RECORD_FIELD || kind == ILK_RECORD_VARIABLE;
    const bool is_callable = kind == ILK_RECORD_FUNCTION || kind == ILK_RECORD_CONSTRUCTOR ||
                             kind == ILK_RECORD_GETTER || kind == ILK_RECORD_SETTER;
    for (std::size_t position = 0; position < (is_callable ? record.a() + 1U : is_data); ++position)
      visit(record.use(position));
  };
  for (const Scope* scope : types) scope->for_each(visit_record);
  globals.for_each(visit_record);
  for (const Record& alias : aliases) visit(alias.use());
}

Recording::Recording(std::span<const IlkModulePart> parts) : globals(*this, {}) {
  for (const IlkModulePart& part : parts) part.describe(&globals);
  if (is_out_of_memory) throw std::bad_alloc();
}

}  // namespace ilk::detail
