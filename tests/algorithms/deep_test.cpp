// Comparing, hashing, copying and describing.
#include <cmath>
#include <complex>
#include <cstring>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <unordered_map>
#include <variant>

#include <ilk/describe.hpp>
#include <ilk/reflect.hpp>

#include "support/expect.hpp"

namespace deep {

using ilk::ErrorKind;
using ilk::Value;
using ilk::View;
using namespace ilk::testing;

enum class Mood { calm, cross };

struct Padded {
  char tag;
  double weight;
  int low : 3;
  Mood mood;
};

struct Shape {
  virtual ~Shape() = default;
  int id = 0;
};
struct Tagged {
  virtual ~Tagged() = default;
  long tag = 0;
};
struct Ring : Tagged, virtual Shape {
  int id = 0;
};
struct Undescribed : Shape {};

struct Node {
  std::map<std::string, std::shared_ptr<Node>> kids;
  std::weak_ptr<Node> parent;
  std::set<std::shared_ptr<Node>> peers;
};

struct Link {
  Link() = default;
  Link(Link&&) = default;
  ~Link() {
    while (next) next = std::move(next->next);
  }
  long number = 0;
  std::unique_ptr<Link> next;
};

struct Nest {
  std::string text;
  std::vector<Nest> inner;
};

struct Tree {
  int number = 0;
  std::variant<std::monostate, double, std::string> label;
  std::unordered_map<int, std::string> notes;
  std::vector<bool> flags;
  std::optional<std::shared_ptr<Tree>> shared;
  std::vector<std::unique_ptr<Tree>> kids;
};

struct Unset {
  int* pointer;
  const char* text;
  std::string_view view;
  union {
    long number;
    const char* name;
  };
};

struct Vault {
  int code = 0;
};
struct Secret : Vault {
  int shown = 0;
};
struct Guarded : Vault {
  bool operator==(const Guarded& other) const { return code == other.code; }
  int cache = 0;
};
struct Partial {
  int shown = 0;
  long unlisted = 0;
};
struct Pinned {
  Pinned() = default;
  Pinned(Pinned&&) = delete;
  int state = 0;
};
struct Safe {
  std::shared_ptr<Safe> self;
  Secret secret;
  Pinned lock;
};

}  // namespace deep

ILK_MODULE(deep, m) {
  using namespace deep;
  m.enumeration<Mood>("Mood").value("calm", Mood::calm).value("cross", Mood::cross);
  m.type<Padded>("Padded")
      .field<&Padded::tag>("tag")
      .field<&Padded::weight>("weight")
      .bit_field<int>("low", [](auto& object, auto value) { object.low = value; })
      .field<&Padded::mood>("mood");
  m.type<Shape>("Shape").field<&Shape::id>("id");
  m.type<Tagged>("Tagged").field<&Tagged::tag>("tag");
  m.type<Ring>("Ring").base<Tagged>().base<Shape>().field<&Ring::id>("id");
  m.type<Node>("Node").field<&Node::kids>("kids").field<&Node::parent>("parent").field<&Node::peers>("peers");
  m.type<Link>("Link").field<&Link::number>("number").field<&Link::next>("next");
  m.type<Nest>("Nest").field<&Nest::text>("text").field<&Nest::inner>("inner");
  m.type<Tree>("Tree")
      .field<&Tree::number>("number")
      .field<&Tree::label>("label")
      .field<&Tree::notes>("notes")
      .field<&Tree::flags>("flags")
      .field<&Tree::shared>("shared")
      .field<&Tree::kids>("kids");
  m.type<Unset>("Unset")
      .field<&Unset::pointer>("pointer")
      .field<&Unset::text>("text")
      .field<&Unset::view>("view")
      .field<&Unset::number>("number")
      .field<&Unset::name>("name");
  m.type<Secret>("Secret").base<Vault>().field<&Secret::shown>("shown");
  m.type<Partial>("Partial").field<&Partial::shown>("shown");
  m.type<Guarded>("Guarded").base<Vault>().field<&Guarded::cache>("cache").method<&Guarded::operator== >("operator==");
  m.type<Safe>("Safe").field<&Safe::self>("self").field<&Safe::secret>("secret").field<&Safe::lock>("lock");
}

ILK_TEST_FIXTURE(Algorithms, deep);

namespace deep {
namespace {

/// Whether they are equal. If they are, their hashes must be too.
bool same(const auto& a, const auto& b) {
  const bool are_equal = ilk::equal(ilk::argument(a), ilk::argument(b)).value();
  EXPECT_TRUE(!are_equal || ilk::hash(ilk::argument(a)).value() == ilk::hash(ilk::argument(b)).value());
  return are_equal;
}

bool deeply_same(const auto& a, const auto& b) {
  const bool are_equal = ilk::deep_equal(ilk::argument(a), ilk::argument(b)).value();
  EXPECT_TRUE(!are_equal || ilk::deep_hash(ilk::argument(a)).value() == ilk::deep_hash(ilk::argument(b)).value());
  return are_equal;
}

std::string text(const auto& value, ilk::DescribeOptions options = {}) {
  return ilk::describe(ilk::argument(value), options).value();
}

TEST_F(Algorithms, NumbersAndTextGoByValue) {
  EXPECT_TRUE(same(0.0, -0.0));
  EXPECT_TRUE(same(std::complex<float>(1, 0), std::complex<float>(1, -0.0F)));
  EXPECT_FALSE(same(NAN, NAN));
  EXPECT_FALSE(same(1, 1L));
  EXPECT_TRUE(same(std::string("ab"), "ab"));
  EXPECT_FALSE(same(std::string("ab"), std::string_view("abc")));
  EXPECT_TRUE(same(std::vector{Value::of(1), Value::of("a")}, std::vector{Value::of(1), Value::of("a")}));
  EXPECT_FALSE(same(std::vector{Value::of(1)}, std::vector{Value()}));
}

TEST_F(Algorithms, PaddingDoesNotCountButBitFieldsDo) {
  Padded a, b;
  std::memset(&a, 0, sizeof a);
  std::memset(&b, 0xff, sizeof b);
  for (Padded* each : {&a, &b}) each->tag = 0, each->weight = 0, each->low = 0, each->mood = Mood::calm;
  EXPECT_TRUE(same(a, b));
  EXPECT_TRUE(ilk::is_zero(View(b)).value());
  b.low = -2;
  EXPECT_FALSE(same(a, b));
  EXPECT_FALSE(ilk::is_zero(View(b)).value());
  EXPECT_EQ(text(b), "Padded{tag: 0, weight: 0, low: -2, mood: calm}");
}

TEST_F(Algorithms, ElementsThatLieSideBySideGoByValueToTheLastOne) {
  const auto hash = [](const auto& value) { return ilk::hash(View(value)).value(); };
  const std::vector<int> numbers{1, 2, 3}, others{1, 2, 4};
  const std::vector<double> reals{1, 0.0}, other_reals{1, 2};
  EXPECT_TRUE(same(numbers, std::vector(numbers)));
  EXPECT_FALSE(same(numbers, others));
  EXPECT_NE(hash(numbers), hash(others));
  EXPECT_TRUE(same(reals, std::vector{1, -0.0}));
  EXPECT_FALSE(same(reals, other_reals));
  EXPECT_NE(hash(reals), hash(other_reals));
  EXPECT_FALSE(same(std::vector<double>{NAN}, std::vector<double>{NAN}));
}

TEST_F(Algorithms, EveryByteCountsAtAnyDepthOfSequences) {
  Nest nest;
  Nest* innermost = &nest;
  for (std::size_t depth = 1; depth <= 20; ++depth) {
    innermost->inner.resize(2, {std::string(depth, 'a'), {}});
    innermost = &innermost->inner.back();
    const Nest before = nest;
    ASSERT_TRUE(same(nest, before));
    for (char& byte : innermost->text) {
      byte = 'b';
      ASSERT_FALSE(same(nest, before)) << innermost->text;
      byte = 'a';
    }
  }
}

TEST_F(Algorithms, OnlyTheDeepOnesFollowOwningPointers) {
  const auto a = std::make_shared<int>(1), b = std::make_shared<int>(1);
  EXPECT_TRUE(same(a, std::shared_ptr(a)));
  EXPECT_FALSE(same(a, b));
  EXPECT_TRUE(deeply_same(a, b));
  EXPECT_FALSE(deeply_same(a, std::shared_ptr<int>()));
}

TEST_F(Algorithms, RawPointersViewsAndUnionsAreNeverFollowed) {
  const char* const nowhere = reinterpret_cast<const char*>(16);
  Unset unset{reinterpret_cast<int*>(8), nowhere, {nowhere, 3}, {24}};
  const Value copy = ilk::deep_copy(View(unset)).value();
  EXPECT_TRUE(deeply_same(unset, copy));
  EXPECT_EQ(text(unset),
            "Unset{pointer: 0x8, text: 0x10, view: <3 at 0x10>, number: <in a union>, name: <in a union>}");
  unset.number = 25;
  EXPECT_FALSE(deeply_same(unset, copy));
}

TEST_F(Algorithms, AnObjectGoesByItsRealClassWithItsHiddenFields) {
  auto ring = std::make_unique<Ring>();
  ring->id = 1, ring->Shape::id = 2, ring->tag = 3;
  std::unique_ptr<Shape> shape = std::move(ring);
  const Value copy = ilk::deep_copy(View(shape)).value();
  Shape& copied = *copy.as<std::unique_ptr<Shape>&>().value();
  EXPECT_EQ(dynamic_cast<Ring&>(copied).tag, 3);
  EXPECT_TRUE(deeply_same(shape, copy));
  copied.id = 9;
  EXPECT_FALSE(deeply_same(shape, copy));

  shape = std::make_unique<Undescribed>();
  EXPECT_TRUE(fails(ilk::deep_copy(View(shape)), ErrorKind::unsupported, {"Undescribed", "not described"}));
}

TEST_F(Algorithms, HiddenStateNeedsAnOperator) {
  EXPECT_TRUE(same(Guarded{{5}, 1}, Guarded{{5}, 2}));
  EXPECT_FALSE(same(Guarded{{5}, 1}, Guarded{{6}, 1}));
  EXPECT_EQ(text(Guarded()), "Guarded{<deep::Vault>, cache: 0, <hidden>}");
  Safe safe;
  EXPECT_TRUE(fails(ilk::equal(View(safe), View(safe)), ErrorKind::unsupported, {"Safe::secret", "operator=="}));
  EXPECT_TRUE(fails(ilk::deep_hash(View(safe)), ErrorKind::unsupported, {"Vault"}));
  EXPECT_EQ(text(safe), "Safe{self: null, secret: Secret{<deep::Vault>, shown: 0}, lock: <deep::Pinned>}");
}

TEST_F(Algorithms, AFieldThatAListLeavesOutIsHiddenState) {
  const Partial first{1, 5}, second{1, 6};
  EXPECT_TRUE(fails(ilk::equal(View(first), View(second)), ErrorKind::unsupported, {"Partial", "operator=="}));
  EXPECT_EQ(ilk::deep_copy(View(first))->as<const Partial&>()->unlisted, 5);
  EXPECT_EQ(text(Partial()), "Partial{shown: 0, <hidden>}");
}

TEST_F(Algorithms, AMemberThatCannotBeCopiedIsNamed) {
  const auto safe = std::make_shared<Safe>();
  safe->self = safe;  // The sanitizers check that the unfinished cycle is freed.
  EXPECT_TRUE(fails(ilk::deep_copy(View(safe)), ErrorKind::unsupported, {"Safe::lock", "cannot be copied"}));
  safe->self = nullptr;
}

TEST_F(Algorithms, ANodeThatContainsItselfIsComparedCopiedAndShown) {
  const auto loop = std::make_shared<Node>(), first = std::make_shared<Node>(), second = std::make_shared<Node>();
  loop->kids["me"] = loop;
  first->kids["me"] = second, second->kids["me"] = first;
  EXPECT_TRUE(deeply_same(loop, first));
  EXPECT_EQ(text(*loop), R"(Node{kids: {"me": &<cycle>}, parent: null, peers: {}})");

  const Value copy = ilk::deep_copy(View(*loop)).value();
  Node& copied = copy.as<Node&>().value();
  EXPECT_EQ(copied.kids["me"].get(), &copied);
  second->kids["more"];
  EXPECT_FALSE(deeply_same(loop, first));
  for (Node* node : {loop.get(), first.get(), &copied}) node->kids.clear();
}

TEST_F(Algorithms, ACopyKeepsSharingAndWeakPointers) {
  Node root;
  const auto early = std::make_shared<Node>(), twice = std::make_shared<Node>(), outside = std::make_shared<Node>();
  early->parent = twice, twice->parent = outside;
  root.kids = {{"a", early}, {"b", twice}, {"c", twice}};
  root.peers = {twice, std::make_shared<Node>(), std::make_shared<Node>()};
  const Value copy = ilk::deep_copy(View(root)).value();
  Node& copied = copy.as<Node&>().value();
  EXPECT_NE(copied.kids["b"], twice);
  EXPECT_EQ(copied.kids["b"], copied.kids["c"]);
  EXPECT_TRUE(copied.peers.contains(copied.kids["b"]));
  EXPECT_EQ(copied.kids["a"]->parent.lock(), copied.kids["b"]);
  EXPECT_EQ(copied.kids["b"]->parent.lock(), outside);
  EXPECT_TRUE(deeply_same(root, copy));
  EXPECT_EQ(text(root).find("cycle"), std::string::npos);
}

TEST_F(Algorithms, AnUnorderedContainerMayHaveAnyOrder) {
  std::unordered_multimap<int, int> a, b(100);
  for (int i = 0; i < 20; ++i) a.emplace(i % 5, i / 10), b.emplace((19 - i) % 5, (19 - i) / 10);
  EXPECT_TRUE(same(a, b));
  ++b.begin()->second;
  EXPECT_FALSE(same(a, b));
}

TEST_F(Algorithms, ComposedContainersAreCopiedWithTheirSharingAndCycles) {
  const ilk::Type& list_type = ilk::slice_of(ilk::type_of<int>()).value();
  const Value list = list_type.create().value();
  list.append(2).value();
  list.append(1).value();
  const Value map = ilk::map_of(ilk::type_of<std::string>(), ilk::type_of<Value>()).value().create().value();
  map.put("a", list).value();
  map.put("b", list.copy().value()).value();
  map.put("me", map).value();
  EXPECT_TRUE(fails(ilk::equal(list, list), ErrorKind::unsupported, {"not comparable"}));

  const Value copy = ilk::deep_copy(map).value();
  EXPECT_TRUE(deeply_same(map, copy));
  ilk::sort(copy.at("a").value().elem().value()).value();
  EXPECT_EQ(text(copy), R"({"a": [1, 2], "b": [1, 2], "me": <cycle>})");
  EXPECT_EQ(text(list), "[2, 1]");
  for (const Value& each : {map, copy}) each.clear().value();
}

TEST_F(Algorithms, AnEmptyContainerIsNotCopiedAsNilAndStaysShared) {
  const ilk::Type& integer = ilk::type_of<int>();
  const Value map = ilk::make_map(ilk::map_of(integer, integer).value()).value();
  const Value list = ilk::make_slice(ilk::slice_of(integer).value(), 0, 0).value();
  const ilk::Type& type =
      ilk::struct_of({{"a", map.type()}, {"b", map.type()}, {"empty", list.type()}, {"nil", list.type()}}).value();
  const Value copy = ilk::deep_copy(type.create(map, map, list).value()).value();
  copy.field("a")->put(1, 2).value();
  EXPECT_EQ(text(copy.field("b").value()), "{1: 2}");
  EXPECT_EQ(text(map), "{}");
  EXPECT_FALSE(ilk::is_nil(copy.field("empty").value()).value());
  EXPECT_TRUE(ilk::is_nil(copy.field("nil").value()).value());
}

TEST_F(Algorithms, AComposedMapOfMoveOnlyValuesIsCopied) {
  const std::unique_ptr<int> none;
  const Value map = ilk::make_map(ilk::map_of(ilk::type_of<int>(), View(none).type()).value()).value();
  map.put(1, std::make_unique<int>(2)).value();
  EXPECT_EQ(text(ilk::deep_copy(map).value()), "{1: &2}");
}

TEST_F(Algorithms, APointerToAnInterfaceIsCopied) {
  const Value any = ilk::type_of<Value>().create().value();
  const Value address = ilk::address_of(any).value();
  EXPECT_EQ(text(ilk::deep_copy(address).value()), "&null");
  any.assign("old").value();
  const Value copy = ilk::deep_copy(address).value();
  any.assign(3).value();
  EXPECT_EQ(text(copy), R"(&"old")");
  EXPECT_TRUE(deeply_same(address, ilk::deep_copy(address).value()));
}

TEST_F(Algorithms, ACountedPointerIsCopiedWithItsCycle) {
  const ilk::Type& type = ilk::declare_type("Knot").value();
  ilk::define_type(type, ilk::struct_of({{"n", ilk::type_of<int>()}, {"next", ilk::pointer_to(type).value()}}).value())
      .value();
  const Value knot = type.create().value();
  knot.set("next", knot).value();
  const Value copy = ilk::deep_copy(knot).value();
  EXPECT_TRUE(deeply_same(knot, copy));
  EXPECT_FALSE(same(knot, copy));
  copy.set("next.n", 4).value();
  EXPECT_EQ(text(copy), "Knot{n: 4, next: &<cycle>}");
  for (const Value& each : {knot, copy}) each.set("next", nullptr).value();
}

TEST_F(Algorithms, AListOfAMillionNodesNeedsNoStack) {
  Link head;
  Link* last = &head;
  for (int i = 1; i < 1'000'000; ++i) last = (last->next = std::make_unique<Link>()).get();
  const Value copy = ilk::deep_copy(View(head)).value();
  EXPECT_TRUE(ilk::deep_equal(View(head), copy).value());
  EXPECT_TRUE(ilk::deep_hash(copy).ok());
  EXPECT_EQ(text(head, {.max_depth = 1}), "Link{number: 0, next: &Link{...}}");
  EXPECT_EQ(text(head, {.max_depth = 1'000'000, .max_length = 2'000'000}).size(), 2'000'003U);
}

TEST_F(Algorithms, DescriptionsAreEscapedTypedAndBounded) {
  const std::vector<std::string> words{"a\"\n\xff", "é", "c"};
  EXPECT_EQ(text(words), R"(["a\"\n\xff", "é", "c"])");
  EXPECT_EQ(text(words, {.max_elements = 1}), R"(["a\"\n\xff", ...])");
  EXPECT_EQ(text(words[1], {.max_length = 1}), "...");
  EXPECT_EQ(text(std::vector{1}, {.for_debugging = true}), "std::vector<int32>[int32(1)]");
  EXPECT_EQ(text(std::pair(std::optional<int>(), std::complex(1.0, -2.0))), "{first: null, second: 1-2i}");
}

TEST_F(Algorithms, ZeroMeansEmptyAndNull) {
  Tree tree;
  EXPECT_TRUE(ilk::is_zero(View(tree)).value());
  tree.label = 0.0;
  EXPECT_FALSE(ilk::is_zero(View(tree)).value());
}

void grow(Tree& tree, std::mt19937& random, int depth, std::vector<Tree*>& all) {
  all.push_back(&tree);
  tree.number = static_cast<int>(random() % 3);
  if (random() % 2) tree.label = std::string(random() % 30, 'x');
  tree.flags.resize(random() % 3);
  for (auto count = random() % 4; count > 0; --count) tree.notes[static_cast<int>(random() % 99)] = "note";
  if (depth == 0) return;
  if (random() % 2) grow(*tree.shared.emplace(std::make_shared<Tree>()), random, depth - 1, all);
  for (auto count = random() % 3; count > 0; --count)
    grow(*tree.kids.emplace_back(std::make_unique<Tree>()), random, depth - 1, all);
}

TEST_F(Algorithms, ACopyOfARandomTreeIsEqualUntilAnyOneChange) {
  void (*const changes[])(Tree&) = {
      [](Tree& tree) { ++tree.number; },         [](Tree& tree) { tree.label = 1.5; },
      [](Tree& tree) { tree.notes[1] += "!"; },  [](Tree& tree) { tree.flags.push_back(false); },
      [](Tree& tree) { tree.shared = nullptr; }, [](Tree& tree) { tree.kids.emplace_back(); }};
  for (unsigned seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Tree tree;
    std::vector<Tree*> all;
    grow(tree, random, 4, all);
    const Value copy = ilk::deep_copy(View(tree)).value();
    ASSERT_TRUE(deeply_same(tree, copy));
    changes[seed % std::size(changes)](*all[random() % all.size()]);
    EXPECT_FALSE(deeply_same(tree, copy));
    EXPECT_NE(ilk::deep_hash(View(tree)).value(), ilk::deep_hash(copy).value());
  }
}

}  // namespace
}  // namespace deep
