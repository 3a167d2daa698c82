#include <complex>
#include <optional>
#include <span>

#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace ownership {

using ilk::ErrorKind;
using namespace ilk::testing;

struct Lid {
  int size = 4;
  Tally tally;
};
struct Crate {
  std::unique_ptr<Lid> lid = std::make_unique<Lid>();
  Lid spare;
  std::string label = std::string(40, 'c');
  std::unique_ptr<Lid> take() { return std::move(lid); }
  void put(std::unique_ptr<Lid> other, std::uint8_t) { lid = std::move(other); }
  void adopt(Lid* other) { lid.reset(other); }
  Lid* release() { return lid.release(); }
  Lid* peek() { return lid.get(); }
  Crate& self() { return *this; }
  void relabel(std::string text) { label = std::move(text); }
};

struct Animal {
  virtual ~Animal() = default;
  Tally tally;
};
struct Otter : Animal {
  int stones = 2;
};
struct Pinned : Animal {
  std::mutex mutex;
};
using Ticket = std::shared_ptr<Animal>;
struct Zoo {
  std::vector<Ticket> animals;
  std::unique_ptr<Animal> star;
  void add(Ticket animal) { animals.push_back(std::move(animal)); }
  void hire(std::unique_ptr<Animal> animal) { star = std::move(animal); }
  static std::shared_ptr<Animal> breed() { return std::make_shared<Otter>(); }
};

struct Aware : std::enable_shared_from_this<Aware> {
  Tally tally;
};
long owners(const std::shared_ptr<Aware>& aware) { return aware->shared_from_this().use_count(); }

struct Recycle {
  static inline int calls = 0;
  void operator()(Lid* lid) const { ++calls, delete lid; }
};
std::unique_ptr<Lid, Recycle> lease() { return std::unique_ptr<Lid, Recycle>(new Lid); }
void give_back(std::unique_ptr<Lid, Recycle>) {}

struct Pooled {
  static inline int blocks = 0;
  static void* operator new(std::size_t size) { return ++blocks, ::operator new(size); }
  static void operator delete(void* block) { --blocks, ::operator delete(block); }
};
struct alignas(128) Wide {
  char bytes[300];
};
struct Careless {
  Careless() {}  // NOLINT(modernize-use-equals-default): it must leave the field unset.
  explicit Careless(int) {}
  long unset;
};
struct Fragile {
  Fragile() { throw std::runtime_error("broken"); }
  Tally tally;
};

const std::string& longer(const std::string& a, const std::string& b) { return a.size() >= b.size() ? a : b; }
const char* tail(const std::string& text) { return text.c_str() + 1; }
const int& same(const int& number) { return number; }
const Lid& front(const std::vector<Lid>& lids) { return lids.front(); }
Lid* second_lid(Crate&, Crate& second) { return second.lid.get(); }
const Crate& top(const std::vector<Crate>& crates) { return crates.back(); }
std::span<const Lid> all(const std::vector<Lid>& lids) { return lids; }
std::span<Lid> lids(Crate& crate) { return {crate.lid.get(), 1}; }
void stack(std::unique_ptr<Lid>, std::unique_ptr<Lid>) {}
void ship(std::optional<Crate>, std::uint8_t) {}

struct Tape {
  std::vector<int> cells{7, 8, 9};
  int* head = cells.data();
  Tally tally;
  int* data() { return cells.data(); }
  std::vector<int>::iterator begin() { return cells.begin(); }
  std::complex<double> center() const { return {1.5, 2.5}; }
  std::pair<long, long> bounds() const { return {1L << 20, 1L << 30}; }
};
using Cursor = std::vector<int>::iterator;
int& read(const Cursor& cursor) { return *cursor; }
Cursor moved(const Cursor& cursor, int by) { return cursor + by; }
int* after(int* cell) { return cell + 1; }
const int* last_cell(const std::vector<int>& cells) { return &cells.back(); }

class Length {
 public:
  static Length add(Length sum, const Tape& tape) { return sum.microns_ += 1000 * std::ssize(tape.cells), sum; }

 private:
  std::ptrdiff_t microns_ = 5000;
};

ILK_MODULE(ownership, m) {
  m.type<Length>("Length");
  m.function<&Length::add>("add_length");
  m.type<Tape>("Tape")
      .field<&Tape::head>("head")
      .method<&Tape::data>("data")
      .method<&Tape::begin>("begin")
      .method<&Tape::center>("center")
      .method<&Tape::bounds>("bounds");
  m.type<Cursor>("Cursor").extension<&ownership::read>("read").extension<&moved>("moved");
  m.function<&after>("after").function<&last_cell>("last_cell");
  m.type<Lid>("Lid").field<&Lid::size>("size");
  m.type<Crate>("Crate")
      .field<&Crate::lid>("lid")
      .field<&Crate::spare>("spare")
      .field<&Crate::label>("label")
      .method<&Crate::take>("take")
      .method<&Crate::put>("put")
      .method<&Crate::adopt>("adopt", ilk::parameter("lid", ilk::adopts))
      .method<&Crate::release>("release", ilk::owned)
      .method<&Crate::peek>("peek")
      .method<&Crate::self>("self")
      .extension<&lids>("lids")
      .method<&Crate::relabel>("relabel");
  m.type<Animal>("own::Animal");
  m.type<Otter>("own::Otter").base<Animal>().field<&Otter::stones>("stones");
  m.type<Pinned>("Pinned").base<Animal>();
  m.type<Zoo>("own::Zoo")
      .field<&Zoo::animals>("animals")
      .method<&Zoo::add>("add")
      .method<&Zoo::hire>("hire")
      .method<&Zoo::breed>("breed");
  m.type<Aware>("Aware");
  m.type<Pooled>("Pooled");
  m.type<Wide>("Wide");
  m.type<Careless>("Careless").constructor<int>().field<&Careless::unset>("unset");
  m.type<Fragile>("Fragile");
  m.function<&owners>("owners").function<&lease>("lease").function<&give_back>("give_back");
  m.function<&longer>("longer").function<&tail>("tail").function<&same>("same").function<&front>("front");
  m.function<&second_lid>("second_lid").function<&top>("top").function<&all>("all");
  m.function<&stack>("stack").function<&ship>("ship");
}

ILK_TEST_FIXTURE(Ownership, ownership);

template <class T>
concept Viewable = requires(T&& value) { ilk::View(std::forward<T>(value)); };
static_assert(Viewable<ilk::Value&> && !Viewable<ilk::Value>, "a view of a temporary Value must not compile");

TEST_F(Ownership, TheLastValueDestroysItsObject) {
  ilk::Value first = make("Lid");
  ilk::Value second = first;
  first = {};
  EXPECT_EQ(Tally::alive, 1);
  second = {};
  EXPECT_EQ(Tally::alive, 0);
}

TEST_F(Ownership, ABorrowKeepsItsOwnerAlive) {
  const ilk::Value spare = make("Crate").get("spare").value();
  const ilk::Value lid = make("Crate").call("self")->call("peek").value();
  const ilk::Value label = make("Crate").get("label").value();
  EXPECT_EQ(Tally::alive, 6);
  EXPECT_EQ(as<int>(spare.get("size")), 4);
  EXPECT_EQ(as<int>(lid.get("size")), 4);
  EXPECT_EQ(label.as<std::string_view>().value(), std::string(40, 'c'));
}

TEST_F(Ownership, AResultThatLiesInAnArgumentKeepsThatArgumentAlive) {
  ilk::Value first = make("Crate");
  ilk::Value second = make("Crate");
  const ilk::Value lid = module.call("second_lid", first, second).value();
  first = second = {};
  EXPECT_EQ(as<int>(lid.get("size")), 4);
}

TEST_F(Ownership, AResultThatRefersToATemporaryArgumentOutlivesIt) {
  const std::string text(50, 'x');
  const ilk::Value from_converted = module.call("longer", "a", text.c_str()).value();
  const ilk::Value from_expiring = module.call("longer", std::string(text), "a").value();
  const ilk::Value characters = module.call("tail", text.c_str()).value();
  const ilk::Value number = module.call("same", 5.0).value();
  const ilk::Value lid = module.call("front", std::vector<Lid>(1)).value();
  EXPECT_EQ(from_converted.as<std::string>().value(), text);
  EXPECT_EQ(from_expiring.as<std::string>().value(), text);
  EXPECT_EQ(characters.as<std::string>().value(), text.substr(1));
  EXPECT_EQ(number.as<int>().value(), 5);
  EXPECT_EQ(as<int>(lid.get("size")), 4);
}

TEST_F(Ownership, AResultThatCannotBeCopiedKeepsATemporaryArgumentAlive) {
  const ilk::Value crate = module.call("top", std::vector<Crate>(1)).value();
  EXPECT_EQ(Tally::alive, 2);
  EXPECT_EQ(as<int>(crate.get("lid.size")), 4);
}

TEST_F(Ownership, ASpanResultKeepsItsObjectOrArgumentAlive) {
  const ilk::Value of_object = make("Crate").call("lids").value();
  ASSERT_EQ(Tally::alive, 2);
  const ilk::Value of_argument = module.call("all", std::vector<Lid>(3)).value();
  ASSERT_EQ(Tally::alive, 5);
  EXPECT_EQ(as<int>(of_object.get("[0].size")), 4);
  EXPECT_EQ(as<int>(of_argument.get("[2].size")), 4);
}

TEST_F(Ownership, APointerToAScalarKeepsItsObjectAlive) {
  const ilk::Value of_method = make("Tape").call("data").value();
  const ilk::Value of_field = make("Tape").get("head").value();
  const ilk::Value of_pointer = module.call("after", make("Tape").call("data").value()).value();
  ASSERT_EQ(Tally::alive, 3);
  EXPECT_EQ(*of_method.as<int*>().value(), 7);
  EXPECT_EQ(of_field.elem()->as<int>().value(), 7);
  EXPECT_EQ(*of_pointer.as<const int*>().value(), 8);
}

TEST_F(Ownership, APointerIntoATemporaryArgumentKeepsItAlive) {
  const ilk::Value of_expiring = module.call("last_cell", std::vector{1, 2}).value();
  const ilk::Value of_converted = module.call("last_cell", std::array{3.0, 4.0}).value();
  const std::vector<std::vector<int>> reusing_freed_memory(4, {0, 0});
  EXPECT_EQ(*of_expiring.as<const int*>().value(), 2);
  EXPECT_EQ(*of_converted.as<const int*>().value(), 4);
}

TEST_F(Ownership, AnIteratorKeepsItsContainerAliveAndNotTheIteratorsBeforeIt) {
  ilk::Value cursor = make("Tape").call("begin").value();
  const ilk::WeakRef first = ilk::WeakRef::to(cursor).value();
  cursor = cursor.call("moved", 2).value();
  const ilk::Value cell = std::exchange(cursor, {}).call("read").value();
  ASSERT_EQ(Tally::alive, 1);
  EXPECT_EQ(cell.as<int>().value(), 9);
  EXPECT_TRUE(first.is_expired());
}

TEST_F(Ownership, AResultThatKeepsOthersAliveCanStillBeShared) {
  const auto cursor = make("Tape").call("begin")->as<std::shared_ptr<Cursor>>().value();
  ASSERT_EQ(Tally::alive, 1);
  EXPECT_EQ(**cursor, 7);
}

TEST_F(Ownership, AResultThatHoldsNoPointerKeepsNothingAlive) {
  const ilk::Value center = make("Tape").call("center").value();
  const ilk::Value bounds = make("Tape").call("bounds").value();
  EXPECT_EQ(Tally::alive, 0);
}

TEST_F(Ownership, ARunningTotalInHiddenStateKeepsNoArgumentAlive) {
  ilk::Value total = make("Length");
  for (int count = 0; count < 3; ++count) total = module.call("add_length", total, make("Tape")).value();
  EXPECT_EQ(Tally::alive, 0);
}

TEST_F(Ownership, ATemporaryCannotBeBorrowed) {
  const ilk::Value number = ilk::Value::of(5);
  const std::string_view text = "text";
  EXPECT_TRUE(fails(number.as<const int&>(), ErrorKind::lifetime));
  EXPECT_TRUE(fails(number.as<int&>(), ErrorKind::wrong_type));
  EXPECT_TRUE(fails(ilk::View(text).as<const char*>(), ErrorKind::lifetime));
  EXPECT_TRUE(fails(ilk::View(text).as<const std::string&>(), ErrorKind::lifetime));
  EXPECT_EQ(ilk::View(text).as<std::string>().value(), "text");
}

TEST_F(Ownership, AMoveOnlyClassIsUsableAndItsCopyIsAnError) {
  Crate crate;
  const ilk::View view(crate);
  EXPECT_EQ(view.field("lid")->address(), &crate.lid);
  view.set("lid.size", 6).value();
  EXPECT_TRUE(fails(view.copy(), ErrorKind::unsupported, {"Crate cannot be copied"}));

  const ilk::Value lid = view.call("take").value();
  EXPECT_EQ(crate.lid, nullptr);
  EXPECT_EQ(as<int>(lid.get("size")), 6);
  EXPECT_TRUE(view.call("take")->is_null());
}

TEST_F(Ownership, AUniquePointerParameterTakesTheVeryObjectThatAHolderHas) {
  Crate crate;
  const ilk::View view(crate);
  const Lid* original = crate.lid.get();
  ilk::Value lid = view.call("take").value();
  view.call("put", std::move(lid), 0).value();
  EXPECT_EQ(crate.lid.get(), original);
  EXPECT_TRUE(lid.is_null());  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(fails(lid.get("size"), ErrorKind::null_value, {"given away"}));
}

TEST_F(Ownership, AUniquePointerParameterTakesCreatedObjectsAndPointers) {
  Zoo zoo;
  const ilk::View view(zoo);
  view.call("hire", make("own::Otter")).value();
  EXPECT_EQ(dynamic_cast<Otter&>(*zoo.star).stones, 2);

  ilk::Value pinned = make("Pinned");
  const void* address = pinned.address();
  view.call("hire", std::move(pinned)).value();
  EXPECT_EQ(dynamic_cast<Pinned*>(zoo.star.get()), address);

  view.call("hire", std::make_unique<Otter>()).value();
  EXPECT_NE(dynamic_cast<Otter*>(zoo.star.get()), nullptr);
  view.call("hire", nullptr).value();
  EXPECT_EQ(zoo.star, nullptr);
}

TEST_F(Ownership, IsNotTakenFromAnObjectThatOthersCanReachOrByACallThatFails) {
  const ilk::Value crate = make("Crate");
  ilk::Value lid = crate.call("take").value();
  EXPECT_TRUE(fails(crate.call("put", lid, 0), ErrorKind::lifetime, {"std::move"}));
  EXPECT_TRUE(fails(crate.call("put", ilk::Value(lid), 0), ErrorKind::lifetime));
  EXPECT_TRUE(fails(crate.call("put", crate.get("spare").value(), 0), ErrorKind::lifetime));
  EXPECT_TRUE(fails(crate.call("put", std::move(lid), 256), ErrorKind::out_of_range));
  EXPECT_EQ(as<int>(lid.get("size")), 4);  // NOLINT(bugprone-use-after-move)
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_F(Ownership, IsNotTakenWhenAnotherMovedArgumentIsGoneOrIsTheSameObject) {
  ilk::Value lid = make("Crate").call("take").value();
  ilk::Value gone = make("Crate").call("take").value();
  module.call("stack", std::move(gone), nullptr).value();
  EXPECT_TRUE(fails(module.call("stack", std::move(lid), std::move(gone)), ErrorKind::null_value, {"given away"}));
  EXPECT_TRUE(fails(module.call("stack", std::move(lid), std::move(lid)), ErrorKind::lifetime, {"two parameters"}));
  EXPECT_EQ(as<int>(lid.get("size")), 4);
}

TEST_F(Ownership, AConversionMovesFromAnArgumentOnlyOnceTheOthersAreAccepted) {
  ilk::Value crate = make("Crate");
  EXPECT_TRUE(fails(module.call("ship", std::move(crate), 256), ErrorKind::out_of_range));
  EXPECT_EQ(as<int>(crate.get("lid.size")), 4);
}
// NOLINTEND(bugprone-use-after-move)

TEST_F(Ownership, ABorrowedTemporaryIsCopiedAndNotMovedFrom) {
  const ilk::Value source = make("Crate");
  const ilk::Value target = make("Crate");
  target.call("relabel", source.get("label").value()).value();
  target.set("label", source.get("label").value()).value();
  EXPECT_EQ(as<std::string>(source.get("label")), std::string(40, 'c'));
  EXPECT_EQ(as<std::string>(source.get("label")), std::string(40, 'c'));
}

TEST_F(Ownership, AnObjectGoesBackToItsOwnDeleter) {
  Recycle::calls = 0;
  module.call("lease").value();
  module.call("give_back", module.call("lease").value()).value();
  EXPECT_EQ(Recycle::calls, 2);
  EXPECT_TRUE(fails(module.call("give_back", make("Lid")), ErrorKind::lifetime, {"deleter"}));
  EXPECT_TRUE(fails(make("Crate").call("put", module.call("lease").value(), 0), ErrorKind::lifetime, {"deleter"}));
}

TEST_F(Ownership, MetadataPassesOwnershipThroughRawPointers) {
  Crate crate;
  const ilk::View view(crate);
  const Lid* original = crate.lid.get();
  ilk::Value lid = view.call("release").value();
  EXPECT_TRUE(fails(view.call("adopt", lid), ErrorKind::lifetime));
  view.call("adopt", std::move(lid)).value();
  EXPECT_EQ(crate.lid.get(), original);

  view.call("adopt", make("Lid")).value();
  view.call("release").value();
  EXPECT_EQ(Tally::alive, 1);  // The spare.
}

TEST_F(Ownership, ASharedPointerToADerivedClassIsSharedWithTheCallee) {
  Zoo zoo;
  const auto otter = std::make_shared<Otter>();
  const ilk::Value held = ilk::Value::of(otter);
  const long before = otter.use_count();
  ilk::View(zoo).call("add", held).value();
  EXPECT_EQ(zoo.animals[0].get(), otter.get());
  EXPECT_EQ(otter.use_count(), before + 1);
  EXPECT_TRUE(fails(ilk::View(zoo).call("add", std::make_shared<Lid>()), ErrorKind::wrong_type, {"Lid"}));
}

TEST_F(Ownership, AnAliasIsTheSameTypeAndASharedResultGoesBackWithItsControlBlock) {
  Zoo zoo;
  const ilk::Type& type = ilk::type_of<Zoo>();
  const ilk::Type& taken = *type.member("add")->overloads()[0]->parameters[0].type;
  EXPECT_EQ(&taken, type.member("breed")->overloads()[0]->result.type);
  EXPECT_EQ(taken.name(), "std::shared_ptr<own::Animal>");

  const ilk::Value otter = type.call("breed").value();
  EXPECT_EQ(otter.type().name(), "own::Otter");
  ilk::View(zoo).call("add", otter).value();
  EXPECT_EQ(zoo.animals[0].use_count(), 2);
}

TEST_F(Ownership, ACreatedObjectIsSharedThroughOneControlBlockThatKeepsItAlive) {
  Zoo zoo;
  {
    const ilk::Value otter = make("own::Otter");
    ilk::View(zoo).call("add", otter).value();
    ilk::View(zoo).call("add", otter).value();
    EXPECT_EQ(zoo.animals[0].get(), otter.address());
  }
  EXPECT_EQ(zoo.animals[0].use_count(), 2);
  EXPECT_EQ(Tally::alive, 1);

  const ilk::Value kept = ilk::View(zoo).get("animals[0]").value();
  zoo.animals.clear();
  EXPECT_EQ(as<int>(kept.get("stones")), 2);
}

TEST_F(Ownership, AnObjectThatIsOnlyBorrowedCannotBeShared) {
  Zoo zoo;
  Otter otter;
  EXPECT_TRUE(fails(ilk::View(zoo).call("add", otter), ErrorKind::lifetime, {"borrowed"}));
  EXPECT_TRUE(fails(make("Crate").call("peek")->as<std::shared_ptr<Lid>>(), ErrorKind::lifetime));
  ilk::View(zoo).call("add", Otter()).value();
  ilk::View(zoo).call("add", std::make_unique<Otter>()).value();
  EXPECT_EQ(Tally::alive, 3);
}

TEST_F(Ownership, SharedFromThisWorksOnCreatedAndOnBorrowedObjects) {
  const ilk::Value created = make("Aware");
  EXPECT_EQ(as<int>(module.call("owners", created)), 2);
  EXPECT_EQ(as<int>(module.call("owners", created)), 2);
  const auto own = std::make_shared<Aware>();
  EXPECT_EQ(as<int>(module.call("owners", *own)), 3);
}

TEST_F(Ownership, AnExpiringValueGivesItsObjectToAUniquePointer) {
  const auto lid = make("Crate").call("take").value().as<std::unique_ptr<Lid>>().value();
  EXPECT_EQ(lid->size, 4);
  EXPECT_EQ(Tally::alive, 1);
}

TEST_F(Ownership, CreationRespectsOperatorNewAndAlignment) {
  {
    const ilk::Value pooled = make("Pooled");
    EXPECT_EQ(Pooled::blocks, 1);
  }
  EXPECT_EQ(Pooled::blocks, 0);
  const std::vector<ilk::Value> wides{make("Wide"), make("Wide"), make("Wide")};
  for (const ilk::Value& wide : wides) EXPECT_EQ(reinterpret_cast<std::uintptr_t>(wide.address()) % 128, 0U);
}

TEST_F(Ownership, CreationZeroesWhatAConstructorLeavesUnset) {
  make("Careless").set("unset", -1).value();  // Its block is the next to be used.
  EXPECT_EQ(as<long>(make("Careless").get("unset")), 0);
  make("Careless").set("unset", -1).value();
  EXPECT_EQ(as<long>(make("Careless", 1).get("unset")), 0);
}

TEST_F(Ownership, AConstructorThatThrowsLeavesNothingBehind) {
  EXPECT_TRUE(fails(module.type("Fragile")->create(), ErrorKind::exception, {"broken"}));
}

TEST_F(Ownership, ARefusedCopyOfAnImmovableValueFreesItsRoomOnce) {
  std::mutex lock;
  EXPECT_TRUE(fails(ilk::View(lock).copy(), ilk::ErrorKind::unsupported, {"cannot be copied"}));
}

}  // namespace ownership
