// The Python object that stands for an ilk value.
#pragma once

#include "bridge.hpp"

#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <ilk/reflect/stored.hpp>

#include "table.hpp"
#include "upheaval.hpp"

namespace ilk::python {

using ilk::detail::Raw;

struct Instance;
using InstanceTable = Table<Instance>;

/// How an instance finds its value.
enum class Link : std::uint8_t {
  settled,  ///< It owns the value, or C++ lent it with no owner to check.
  lent,     ///< It is good while its lenders are.
  offset,   ///< These three are parts of their owner, and are found again on each use.
  index,
  key,
  given,   ///< An instance of a Python subclass that C++ now owns.
  unmade,  ///< Its `__init__` has not run.
  moved,   ///< It went to a unique_ptr.
  gone,    ///< It was removed from its container, or lent for a callback that has returned.
};

/// What a root owner keeps alive because C++ may point to it.
struct Kept {
  /// A raw pointer field whose address is the key, or anything else that holds one thing at a time.
  struct Place {
    Owned object;
    bool is_pointer;
  };
  /// What pointer fields of elements point to. An element may move, so these go by the pointer's value.
  struct Target {
    Owned object;
    std::size_t fields;  // Those that Python has set to it, and not since to another.
  };
  /// Targets that Python has taken from their last field in one owner, where C++ may have left a copy of the pointer.
  struct Retired {
    std::vector<const void*> pointers;
    std::size_t last_search = 0;  // How many values it went through.
  };
  std::unordered_map<const void*, Place> by_place;
  std::unordered_map<PyObject*, Owned> once;
  std::unordered_map<const void*, Target> targets;
  std::map<const void*, Retired> retired;  // By the owner's address.

  [[nodiscard]] std::size_t size() const noexcept { return by_place.size() + once.size() + targets.size(); }
  [[nodiscard]] bool is_empty() const noexcept { return size() == 0; }
};

/// What few instances need.
struct Extras {
  Kept kept;
  Value key;                                  // Of a map's value.
  std::vector<InstanceTable::Key> base_keys;  // Under which its bases are listed.
  std::weak_ptr<void> shared;                 // The control block that C++ shares it through.
  WeakRef given;
  Owned first_lenders;             // Of a lent object that has since been reached from others.
  std::optional<Window> window;    // Of a span.
  std::size_t pointer_fields = 0;  // Those that Python has set to it.
};

struct Instance {
  PyObject_HEAD Raw
      value;  // With a reference if it is counted, unless it is `given`. A part's address is the last one known.
  Link link;
  bool is_unlisted;      // C++ has not seen its address, so it is not in the table of identities.
  bool may_call_back;    // C++ code that uses it may call Python, perhaps from another thread.
  bool is_made_here;     // Python constructed it.
  bool is_held;          // An instance of a Python subclass that C++ has seen.
  bool is_tracked;       // The collector knows it, as it must once it can lead to another Python object.
  bool is_acyclic;       // Since the collector last traversed it, what it keeps was seen to hold no cycle.
  std::uint32_t busy;    // Calls and buffers that are using it or a part of it.
  std::uint32_t frozen;  // Those of them that need a container to keep its elements where they are.
  std::uint32_t exports;
  std::uint32_t dependents;  // Instances that have it as their owner, or keep it.
  PyObject* owner;           // A part's parent. Otherwise its lender, a tuple of them, or null.
  const Type* slot;          // A part's declared type, which may be a pointer or an optional that leads to it.
  std::uintptr_t step;       // A part's offset or index, or the address of a map's value.
  std::uint64_t found_in;    // The lull in which a part that is slow to find was last found.
  const void* listed_at;
  Extras* extras;
  PyObject* weak_references;

  [[nodiscard]] PyObject* object() noexcept { return reinterpret_cast<PyObject*>(this); }
  [[nodiscard]] const Type& type() const noexcept { return value.type(); }
  [[nodiscard]] bool is_part() const noexcept { return link >= Link::offset && link <= Link::key; }
  [[nodiscard]] bool is_counted() const noexcept { return value.tag & Raw::counted; }
  /// Whether it has only an address that C++ gave.
  [[nodiscard]] bool is_borrowed() const noexcept { return link <= Link::lent && !is_counted(); }
  [[nodiscard]] Instance& parent() const noexcept { return *reinterpret_cast<Instance*>(owner); }
  Extras& more() { return *(extras ? extras : extras = new Extras); }
};

/// `ilk.Object`.
extern PyTypeObject* root_class;

void end_instance(PyObject* object);

inline Instance& instance_at(PyObject* object) noexcept { return *reinterpret_cast<Instance*>(object); }
/// Whether a class stands for a type itself, and was not written in Python.
inline bool is_native(const PyTypeObject* python_class) noexcept { return python_class->tp_dealloc == end_instance; }
inline Instance* as_instance(PyObject* object) noexcept {
  return is_native(Py_TYPE(object)) || PyType_IsSubtype(Py_TYPE(object), root_class) ? &instance_at(object) : nullptr;
}

/// Instances that have ended, linked through `owner`.
struct SpareInstances {
  Instance* first = nullptr;
  int count = 0;
};
extern constinit SpareInstances spare_instances;
/// Releases `value` if it fails.
Instance& allocate_instance(PyTypeObject* python_class, Raw value);

/// An instance of a native class, which takes over `value`. It is not yet tracked by the collector.
ILK_INLINE Instance& new_instance(PyTypeObject* python_class, Raw value) {
  Instance* instance = spare_instances.first;
  if (ILK_LIKELY(instance)) {
    spare_instances = {reinterpret_cast<Instance*>(instance->owner), spare_instances.count - 1};
    Py_SET_TYPE(instance->object(), reinterpret_cast<PyTypeObject*>(Py_NewRef(python_class)));
    Py_SET_REFCNT(instance->object(), 1);
  } else {
    instance = &allocate_instance(python_class, value);
  }
  instance->value.tag = value.tag;
  instance->value.payload = value.payload;
  std::memset(static_cast<void*>(&instance->link), 0, sizeof(Instance) - offsetof(Instance, link));
  instance->is_unlisted = true;
  return *instance;
}
/// Gives an instance that `new_instance` or `__new__` made its value.
void settle(Instance& instance, Value value);
void set_owner(Instance& instance, PyObject* owner);
void track(Instance& instance) noexcept;

/// Calls `visit(Instance&)` with each of `owners`, which is an instance, a tuple of them, or null.
template <class Visit>
void for_each_in(PyObject* owners, Visit visit) {
  if (!owners) return;
  if (!PyTuple_CheckExact(owners)) return visit(instance_at(owners));
  for (Py_ssize_t at = 0; at < PyTuple_GET_SIZE(owners); ++at) visit(instance_at(PyTuple_GET_ITEM(owners, at)));
}

/// Whether others may point into what it owns. A handle such as an iterator has no destructor, and so owns nothing.
inline bool owns_memory(const Instance& instance) noexcept {
  return instance.is_counted() && instance.type().lifecycle().destroy;
}

inline Instance& first_owner(const Instance& instance) noexcept {
  return instance_at(PyTuple_CheckExact(instance.owner) ? PyTuple_GET_ITEM(instance.owner, 0) : instance.owner);
}

inline Instance& whole_of(Instance& instance) noexcept {
  Instance* top = &instance;
  while (top->is_part()) top = &top->parent();
  return *top;
}

inline Instance& root_of(Instance& instance) noexcept {
  Instance* root = &instance;
  while (root->owner && !owns_memory(*root)) root = &first_owner(*root);
  return *root;
}

// Finding the value: parts.cpp.

/// Where the value is now. Null if it is gone.
char* find_address(Instance& instance) noexcept;
/// The value, counted if the instance owns it. Raises if it is gone. It lasts until Python or C++ code next runs.
View view_of(Instance& instance);
/// The same value without its count, so that nothing that ilk reaches from it shares its owner.
inline View in_place(View view) noexcept {
  if (!view.address()) return view;
  return {view.type(), view.address(), view.is_read_only()};
}

/// What lies in `place`, which is the given step away from `parent`: a copy of a scalar or text, or else a live part.
Owned read_part(Instance& parent, Link link, std::uintptr_t step, View place, View key = {});
/// The same for a place at a fixed distance from `whole`, the parent's value.
Owned read_field(Instance& parent, View whole, View place);
/// Spares finding a part again until the next activity. Its address must be right.
void note_found(Instance& part) noexcept;
/// The part that is in use for a step, if any.
Instance* existing_part(Instance& parent, Link link, std::uintptr_t step) noexcept;
void set_step(Instance& part, std::uintptr_t step);
/// Ends a part's tie to its parent. It then owns `value`, or is gone if that is void.
void detach_part(Instance& part, Value value);
void unlist_part(Instance& part) noexcept;
/// The instance itself or the part of it that `target` is, if its description leads there; else null.
Owned locate_in(Instance& instance, View target);
/// Raises unless what a step leads to may be replaced, or the container's elements moved.
void check_replaceable(const Instance* part);
void check_resizable(const Instance& container);

/// Marks an instance and all that it is a part of as in use, so that Python cannot free or move it meanwhile.
class Pin {
 public:
  enum Reason : std::uint8_t { call, reading_call, buffer };

  Pin(Instance& instance, Reason reason) noexcept;
  Pin(Pin&&) noexcept = default;
  ~Pin() {
    if (instance_) change(-1);
  }

 private:
  void change(int by) noexcept;

  Owned instance_;
  Owned lenders_;
  Reason reason_;
};

// Identity: identity.cpp.

/// Notes the address of an instance that C++ is about to see, so that it comes back as the same object.
void list(Instance& instance, View view);
void unlist(Instance& instance) noexcept;
/// The instance that stands for this object already, or null.
Instance* find_listed(View view) noexcept;

// What a result may point into: lenders.cpp.

/// The objects that a result may refer to.
struct Sources {
  Instance* receiver = nullptr;
  std::span<PyObject* const> arguments = {};
  std::optional<bool> borrows = {};  ///< What a note says.
};

/// Whether a value may refer to memory that it does not own. State that is not described is taken to.
bool holds_pointers(const Type& type);
/// Makes `result` keep alive what it may refer to.
void add_lenders(Instance& result, const Sources& sources);
/// Notes that calls on an instance, and on its root owner, may lead back to Python.
void mark_calling_back(Instance& instance) noexcept;
bool is_calling_back(const Instance& instance) noexcept;

// What an owner keeps: keep.cpp.

/// Has the root owner of `holder`, which may be null, keep `object` from now on.
void keep_once(Instance* holder, PyObject* object);
/// The same until `place` is given another. `object` may be null, or a tuple.
void keep_at(Instance* holder, const void* place, bool is_pointer, PyObject* object);
/// Has the root owner of `holder` keep what a conversion found that a stored value points to.
void keep_all(Instance* holder, const std::vector<Owned>& referents);
/// Keeps `object`, which may be null, for a pointer field of an element that was `former` and is now `pointer`.
void keep_target(Instance& holder, const void* former, const void* pointer, PyObject* object);
/// Adds what `root` keeps for the pointers in `value`.
void add_kept_targets(Instance& root, View value, std::vector<Owned>& referents);
/// Adds what a copy of the instance's value needs kept alive. `taken` is that value, if it has left its place.
void add_referents(Instance& instance, std::vector<Owned>& referents, View taken = {});
/// The value of a raw pointer.
inline const void* pointer_in(View pointer) noexcept {
  const void* value = nullptr;
  const Raw raw = pointer.raw();
  std::memcpy(static_cast<void*>(&value), pointer.address() ? pointer.address() : &raw.payload, sizeof value);
  return value;
}
/// Destroys the value, and then lets go of what it kept, unless C++ still shares the value.
void release_value(Instance& instance) noexcept;
/// Lets go of what was kept for values that C++ went on sharing, and has now dropped.
void release_orphans();
/// Whether nothing but this instance owns its value.
bool is_alone(Instance& instance) noexcept;
/// Changes the count of dependents of an instance, or of each in a tuple.
void count_dependent(PyObject* object, int by) noexcept;

// The collector: collect.cpp.

/// Whether a value may own a Python object.
bool holds_python(const Type& type);
int traverse_instance(PyObject* object, visitproc visit, void* arg);
int clear_instance(PyObject* object);

// To Python: to_python.cpp.

Owned to_python(Value value, const Sources& sources);
/// The instance for a value, whatever its kind.
Owned wrap(Value value, const Sources& sources);
/// Null unless Python gets a copy of such a value: None, a bool, a number, an enumerator or text.
Owned plain_to_python(View value);
/// A Python tuple of the fields of a pair or a tuple.
Owned tuple_of_parts(Instance& tuple);
inline bool is_class(const Type& type) noexcept {
  return type.kind() == Kind::structure || type.kind() == Kind::opaque;
}
inline bool is_choice(const Type& type) noexcept {
  return type.kind() == Kind::optional || type.kind() == Kind::variant;
}
inline bool is_raw_pointer(const Type& type) noexcept { return type.kind() == Kind::pointer && type.is_scalar(); }
inline bool is_span(const Type& type) noexcept { return type.kind() == Kind::slice && type.is_borrowing(); }
inline bool is_container(const Type& type) noexcept {
  const Kind kind = type.kind();
  return kind == Kind::array || kind == Kind::slice || kind == Kind::map || kind == Kind::set;
}
/// Null unless it is a slice whose elements lie side by side.
inline const IlkSequenceOperations* contiguous_operations(const Type& type) noexcept {
  const auto* operations = type.kind() == Kind::slice ? type.operations<IlkSequenceOperations>() : nullptr;
  return operations && operations->data ? operations : nullptr;
}
/// Where a base lies in every object of `type`. Nothing if a virtual base is on the way.
std::optional<std::ptrdiff_t> fixed_offset(const Type& type, const Type& base);

}  // namespace ilk::python
