#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include <ilk/describe.hpp>
#include <ilk/objects.hpp>

#include "support/expect.hpp"

namespace {
std::atomic<long> blocks_made = 0;
std::atomic<long> blocks_out = 0;
}  // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++blocks_made;
  ++blocks_out;
  return std::malloc(size ? size : 1);
}
void* operator new(std::size_t size) {
  void* block = operator new(size, std::nothrow);
  return block ? block : throw std::bad_alloc();
}
void operator delete(void* block) noexcept {
  if (block) --blocks_out;
  std::free(block);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

namespace object_memory {

using ilk::ErrorKind;
using ilk::Value;
using ilk::WeakRef;
using namespace ilk::testing;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif
constexpr int thread_count = 8;

struct Pos {
  int x = 1;
};
struct Ship {
  Pos pos;
  int crew = 3;
  Tally tally;
};
struct alignas(128) Wide {
  int x = 5;
};
struct Locked {
  std::mutex mutex;
};
struct Link {
  Value next;
};
struct Witness {
  static inline std::atomic<int> ended = 0;
  WeakRef self;
  int mark = 7;
  ~Witness() { mark = 0, ended += self.is_expired(); }
};

ILK_MODULE(object_memory, m) {
  m.type<Pos>("Pos").field<&Pos::x>("x");
  m.type<Ship>("Ship").field<&Ship::pos>("pos").field<&Ship::crew>("crew");
  m.type<Wide>("Wide").field<&Wide::x>("x");
  m.type<Locked>("Locked");
  m.type<Link>("Link");
  m.type<Witness>("Witness");
}
ILK_TEST_FIXTURE(ObjectMemory, object_memory);

const ilk::Object& object(const Value& value) { return *value.raw().object(); }

template <class Work>
void on_threads(Work work) {
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int number = 0; number < thread_count; ++number) threads.emplace_back(work, number);
}

/// Checks that each block comes back as it went out.
struct Ledger {
  std::map<void*, std::pair<std::size_t, std::size_t>> out;
  bool is_exhausted = false;

  ilk::Allocator allocator() {
    return {this,
            [](void* context, std::size_t size, std::size_t align) -> void* {
              Ledger& ledger = *static_cast<Ledger*>(context);
              if (ledger.is_exhausted) return nullptr;
              return ledger.out.emplace(std::aligned_alloc(align, size), std::pair(size, align)).first->first;
            },
            [](void* context, void* block, std::size_t size, std::size_t align) {
              auto& out = static_cast<Ledger*>(context)->out;
              EXPECT_EQ(out[block], std::pair(size, align));
              out.erase(block);
              std::free(block);
            }};
  }

  [[nodiscard]] bool holds(const Value& value) const {
    const auto* address = static_cast<const char*>(value.address());
    return std::ranges::any_of(out, [&](const auto& block) {
      return address > block.first && address < static_cast<char*>(block.first) + block.second.first;
    });
  }
};

TEST_F(ObjectMemory, TheCountFollowsRetainAndRelease) {
  const Value ship = make("Ship");
  EXPECT_EQ(object(ship).retain_count(), 1U);
  object(ship).retain();
  EXPECT_EQ(object(ship).retain_count(), 2U);
  object(ship).release();
  EXPECT_EQ(object(ship).retain_count(), 1U);
}

TEST_F(ObjectMemory, ACountThatOverflowsMakesItsObjectImmortal) {
  struct NearlyFull : ilk::Object {
    NearlyFull() : Object(&ilk::type_of<int>(), count) {}
  };
  const NearlyFull full;
  const WeakRef weak = WeakRef::to(full).value();
  ASSERT_FALSE(full.is_immortal());
  full.retain();
  for (int i = 0; i < 100; ++i) full.release();
  EXPECT_TRUE(full.is_immortal());
  EXPECT_EQ(full.retain_count(), UINT64_MAX);
  EXPECT_EQ(weak.lock_object().get(), &full);
}

TEST_F(ObjectMemory, AnObjectOfAnyTypeComesFromItsAllocatorAndGoesBack) {
  Ledger ledger;
  for (const char* name : {"Ship", "Wide", "Locked", "int32", "ilk::String", "ilk::Array", "ilk::Dict"}) {
    const ilk::Type& type = ilk::type(name).value();
    static_cast<void>(type.create());  // Leaves a block on the free list, which must not be used.
    Value made = ilk::create_in(ledger.allocator(), type).value();
    EXPECT_TRUE(ledger.holds(made)) << name;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(made.address()) % type.align(), 0U) << name;
    EXPECT_FALSE(ledger.holds(type.create().value())) << name;
    std::jthread([&] { made = {}; }).join();
    EXPECT_TRUE(ledger.out.empty()) << name;
  }
}

TEST_F(ObjectMemory, AnAllocatorScopeServesOnlyItsType) {
  Ledger ledger;
  const ilk::AllocatorScope scope(ledger.allocator(), ilk::String::class_type());
  EXPECT_TRUE(ledger.holds(ilk::String::make("a short one").value()));
  EXPECT_FALSE(ledger.holds(make("Ship")));
}

TEST_F(ObjectMemory, AnAllocatorWithNoMemoryGivesAnError) {
  Ledger ledger{.out = {}, .is_exhausted = true};
  EXPECT_TRUE(fails(ilk::create_in(ledger.allocator(), ilk::type_of<Ship>()), ErrorKind::out_of_memory));
}

TEST_F(ObjectMemory, AWeakReferenceLeadsToItsObjectUntilItEnds) {
  Value ship = make("Ship");
  const WeakRef weak = WeakRef::to(ship).value();
  const WeakRef read_only = WeakRef::to(ship.view().read_only()).value();
  EXPECT_EQ(weak.lock().address(), ship.address());
  EXPECT_TRUE(fails(read_only.lock().set("crew", 1), ErrorKind::read_only));
  ship = {};
  EXPECT_TRUE(weak.is_expired());
  EXPECT_TRUE(read_only.lock().is_void());
}

TEST_F(ObjectMemory, NobodyIsASoleOwnerWhileAWeakReferenceExists) {
  const Value ship = make("Ship");
  WeakRef weak = WeakRef::to(ship).value();
  WeakRef copy = weak;
  weak = {};
  EXPECT_FALSE(object(ship).is_sole_owner());
  EXPECT_EQ(object(ship).retain_count(), 1U);
  copy = {};
  EXPECT_TRUE(object(ship).is_sole_owner());
}

TEST_F(ObjectMemory, AWeakReferenceToAMemberLastsAsLongAsItsOwner) {
  Value ship = make("Ship");
  const WeakRef pos = WeakRef::to(ship.get("pos").value()).value();
  EXPECT_EQ(pos.lock().get<int>("x").value(), 1);
  ship = {};
  EXPECT_TRUE(pos.is_expired());
}

TEST_F(ObjectMemory, OnlyACountedValueHasWeakReferences) {
  Pos pos;
  EXPECT_TRUE(fails(WeakRef::to(ilk::View(pos)), ErrorKind::lifetime, {"Pos", "not counted"}));
  EXPECT_FALSE(WeakRef::to(ILK_STRING("constant")).value().is_expired());
}

TEST_F(ObjectMemory, EightThreadsRetainAndReleaseOneObject) {
  const Value ship = make("Ship");
  on_threads([&](int) {
    for (int round = 0; round < 200; ++round) EXPECT_EQ(std::vector<Value>(20, ship).back().address(), ship.address());
  });
  EXPECT_EQ(object(ship).retain_count(), 1U);
}

TEST_F(ObjectMemory, WeakReferencesRaceWithTheLastRelease) {
  constexpr int rounds = 300;
  std::vector<Value> strong;
  std::vector<WeakRef> weak;
  for (int round = 0; round < rounds; ++round) {
    strong.push_back(make("Witness"));
    weak.push_back(strong.back().as<Witness&>()->self = WeakRef::to(strong.back()).value());
  }
  Witness::ended = 0;
  std::barrier together(thread_count);
  on_threads([&](int number) {
    for (int round = 0; round < rounds; ++round) {
      if (round % 10 == 0) together.arrive_and_wait();
      if (number == round % thread_count) strong[round] = {};
      for (int attempt = 0; attempt < 10; ++attempt) {
        const Value locked = WeakRef(weak[round]).lock();
        if (locked.is_void()) break;
        EXPECT_EQ(WeakRef::to(locked)->lock().as<const Witness&>()->mark, 7);
      }
    }
  });
  EXPECT_EQ(Witness::ended, rounds);
}

TEST_F(ObjectMemory, LiveObjectsAreListedByTypeWhileTrackingIsOn) {
  const Value before = make("Ship");
  ilk::track_objects(true);
  std::vector<Value> made{make("Ship"), make("Wide"), make("Ship"), make("Ship")};
  ilk::track_objects(false);
  const Value after = make("Ship");
  made.pop_back();

  const std::vector<ilk::LiveObjects> live = ilk::live_objects();
  ASSERT_EQ(live.size(), 2U);
  EXPECT_EQ(live[0].type->name(), "Ship");
  EXPECT_THAT(live[0].objects, testing::UnorderedElementsAre(&object(made[0]), &object(made[2])));
  EXPECT_EQ(live[1].type->name(), "Wide");
  made.clear();
  EXPECT_TRUE(ilk::live_objects().empty());
}

TEST_F(ObjectMemory, FreedBlocksAreUsedAgainExceptUnderASanitizer) {
  const ilk::Type& type = ilk::type_of<Pos>();
  for (int warming = 0; warming < 2; ++warming) static_cast<void>(type.create());
  const long before = blocks_made;
  for (int i = 0; i < 10; ++i) static_cast<void>(type.create());
  EXPECT_EQ(blocks_made - before, is_sanitized ? 10 : 0);
}

TEST_F(ObjectMemory, MemoryFreedOnAnotherThreadOrLeftByAFinishedOneIsNotLost) {
  const ilk::Type& type = ilk::type_of<Pos>();
  const long before = blocks_out;
  {
    std::vector<Value> made(5000);
    std::jthread([&] { std::ranges::generate(made, [&] { return type.create().value(); }); }).join();
    std::jthread([&] {
      thread_local Value released_as_the_thread_ends;
      released_as_the_thread_ends = std::move(made.back());
      made.clear();
      EXPECT_LT(blocks_out - before, 200);  // A thread keeps only a few for itself.
    }).join();
  }
  EXPECT_EQ(blocks_out, before);
}

TEST_F(ObjectMemory, ReleasingAChainOfAMillionObjectsDoesNotOverflowTheStack) {
  Value chain = make("Ship");
  const WeakRef innermost = WeakRef::to(chain).value();
  const ilk::Type& link_type = ilk::type_of<Link>();
  for (int length = 0; length < 1'000'000; ++length) {
    if (length % 100 == 0) {
      const ilk::Dict dict;
      dict.put(ILK_STRING("next"), chain).value();
      chain = dict;
    } else if (length % 100 == 1) {
      chain = ilk::Array::of(chain, ilk::Array());
    } else {
      Value link = link_type.create().value();
      static_cast<Link*>(link.address())->next = std::move(chain);
      chain = std::move(link);
    }
  }
  chain = {};
  EXPECT_TRUE(innermost.is_expired());
}

TEST_F(ObjectMemory, AStringConstantNeverAllocates) {
  const long before = blocks_made;
  const ilk::String constant = ILK_STRING("far too long for any small string");
  const bool is_right = constant.hash() != 0 && constant.size() == 33 && ilk::object_of(constant).ok();
  EXPECT_EQ(blocks_made, before);
  EXPECT_TRUE(is_right && object(constant).is_immortal());
}

}  // namespace object_memory
