// What only reflection can say, in a block that is linked into the program.
#include <thread>

#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

#pragma GCC diagnostic ignored "-Wpedantic"  // For the anonymous struct.

namespace farm {

struct Cart {
  Cart(int spokes = 8, int axles = 1) : wheels(2 * axles), spoke_count(spokes) {}

  std::string load(int crates, std::string what = "hay", char end = '.') const {
    return std::to_string(crates) + " " + what + end;
  }
  int doubled(this const Cart& self, int extra) { return 2 * self.wheels + extra; }
  operator std::string() const { return "cart"; }

  int wheels;
  int spoke_count;
};

struct Ledger {
  const std::string& owner(const std::string& fallback = std::string(40, 'o')) const { return fallback; }
  static const char* title(const std::string& fallback = std::string(40, 't')) { return fallback.c_str(); }
  static const int& least(const int& a, const int& b = 7) { return a < b ? a : b; }
  const Cart& own_cart(const Cart& = {}) const { return cart; }

  Cart cart;
};

struct Pixel {
  char before;
  union {
    std::uint16_t both = 0;
    struct {
      std::uint8_t low;
      std::uint8_t high;
    };
  };
  struct {
    int level = 4;
  } light;
  unsigned : 3;
  unsigned after_gap : 2 = 1;
};

struct Gauge {
  int& level;
};

struct Job {
  virtual ~Job() = default;
  virtual int run() = 0;
};

class Safe {
  int code_ = 1234;

 public:
  int size = 2;
};

class[[= ilk::describe_private]] Diary {
  struct Entry {
    int day = 9;
  };
  Entry entry_;

 protected:
  int pages_ = 30;
};

struct Stateless {};
struct Quiet : private Stateless {};
struct Secretive : private Gauge {};

/// Only reflection can see that this cannot be copied, and that Cloning can.
class Barn {
  std::vector<std::unique_ptr<int>> animals_;
};

class Cloning {
 public:
  Cloning() = default;
  Cloning(const Cloning& other) : animals_(other.animals_.size()) {}

 private:
  std::vector<std::unique_ptr<int>> animals_;
};

struct Herd : std::vector<std::unique_ptr<int>> {
  Herd() = default;
  Herd(const Herd& other) : vector(other.size()) {}
};

struct Tenant {
  virtual ~Tenant() = default;
  std::unique_ptr<std::string> name;
  const Cart* cart = nullptr;
};

struct Owner : Tenant {
  ~Owner() override { delete cart; }
};

template <class T>
struct Pair {
  T sum() const { return first + second; }

  T first = 1;
  T second = 2;
};

using IntPair = Pair<int>;

enum { acres = 40 };
const float ratio = 0.5F;
inline thread_local int visitors = 0;

extern "C" {
typedef struct {
  int depth;
} Well;
inline int farm_well_depth(const Well* well) { return well->depth; }
}

inline void keep([[= ilk::adopts]] Cart* cart, [[= ilk::default_value("barn")]] const char* place) {
  cart->wheels = place[0];
  delete cart;
}

namespace field {
struct Crop {};
}  // namespace field

}  // namespace farm

ILK_MODULE(farm, m) {
  m.reflect<^^farm>();
  m.reflect<^^farm::IntPair>();
  m.type<farm::Cart>("farm::Cart").field<&farm::Cart::wheels>("wheels", ilk::doc("Added by hand."));
}

namespace reflect_test {

class Reflect : public testing::Test {
 protected:
  const ilk::Type& type(const char* name) const { return module_.type(name).value(); }
  ilk::Value create(const char* name) const { return type(name).create().value(); }

  ilk::Module module_ = ILK_LOAD(farm).value();
};

TEST_F(Reflect, DescribesTheProgramsOwnTypesInEveryInnerNamespace) {
  EXPECT_EQ(type("farm::Cart"), ilk::type_of<farm::Cart>());
  EXPECT_EQ(type("farm::field::Crop"), ilk::type_of<farm::field::Crop>());
}

TEST_F(Reflect, AMethodsOwnDefaultsFillEachShorterCall) {
  const ilk::Value cart = create("farm::Cart");
  EXPECT_EQ(cart.call("load", 2).value().as<std::string>().value(), "2 hay.");
  EXPECT_EQ(cart.call("load", 2, "oats").value().as<std::string>().value(), "2 oats.");
  EXPECT_EQ(cart.call("load", 2, "oats", '!').value().as<std::string>().value(), "2 oats!");
}

TEST_F(Reflect, AResultThatRefersToAFunctionsOwnDefaultOutlivesIt) {
  const ilk::Value ledger = create("farm::Ledger");
  EXPECT_EQ(ledger.call("owner").value().as<std::string>().value(), std::string(40, 'o'));
  EXPECT_EQ(ledger.call("title").value().as<std::string>().value(), std::string(40, 't'));
  EXPECT_EQ(ledger.call("least", 9).value().as<int>().value(), 7);
  EXPECT_EQ(ledger.call("own_cart").value().address(), ledger.get("cart").value().address());
}

TEST_F(Reflect, AConstructorsOwnDefaultsFillEachShorterCall) {
  EXPECT_EQ(create("farm::Cart").get<int>("spoke_count").value(), 8);
  EXPECT_EQ(type("farm::Cart").create(5).value().get<int>("wheels").value(), 2);
  EXPECT_EQ(type("farm::Cart").create(5, 3).value().get<int>("wheels").value(), 6);
}

TEST_F(Reflect, AnExplicitObjectParameterIsTheReceiver) {
  const farm::Cart cart;
  EXPECT_EQ(ilk::View(cart).call("doubled", ilk::named("extra", 1)).value().as<int>().value(), 5);
}

TEST_F(Reflect, AConversionOperatorIsNamedAsItWasWritten) {
  EXPECT_EQ(create("farm::Cart").call("operator std::string").value().as<std::string>().value(), "cart");
}

TEST_F(Reflect, MembersOfAnonymousUnionsAndStructsBelongToTheClass) {
  farm::Pixel pixel{};
  ilk::View(pixel).set("high", 7).value();
  EXPECT_EQ(pixel.high, 7);
  EXPECT_EQ(type("farm::Pixel").member("both").value().offset(), offsetof(farm::Pixel, both));
}

TEST_F(Reflect, AFieldOfAnUnnamedTypeHasMembers) {
  EXPECT_EQ(create("farm::Pixel").get<int>("light.level").value(), 4);
}

TEST_F(Reflect, AnUnnamedBitFieldOnlyTakesUpRoom) { EXPECT_EQ(create("farm::Pixel").get<int>("after_gap").value(), 1); }

TEST_F(Reflect, AReferenceFieldReadsAndWritesItsTarget) {
  int level = 3;
  farm::Gauge gauge{level};
  EXPECT_EQ(ilk::View(gauge).get<int>("level").value(), 3);
  ilk::View(gauge).set("level", 8).value();
  EXPECT_EQ(level, 8);
}

TEST_F(Reflect, EachThreadSeesItsOwnThreadLocalVariable) {
  module_.set("farm::visitors", 5).value();
  EXPECT_EQ(farm::visitors, 5);
  std::thread([&] { EXPECT_EQ(module_.get("farm::visitors").value().as<int>().value(), 0); }).join();
}

TEST_F(Reflect, AnAnonymousEnumGivesIntegerConstants) {
  EXPECT_EQ(module_.get("farm::acres").value().as<int>().value(), 40);
}

TEST_F(Reflect, AConstThatIsNoConstantExpressionIsAReadOnlyVariable) {
  EXPECT_EQ(module_.get("farm::ratio").value().as<float>().value(), 0.5F);
  EXPECT_FALSE(module_.set("farm::ratio", 1));
}

TEST_F(Reflect, DeclarationsInTheStyleOfCKeepTheirNames) {
  const ilk::Value well = type("farm::Well").create(30).value();
  EXPECT_EQ(module_.call("farm::farm_well_depth", well).value().as<int>().value(), 30);
}

TEST_F(Reflect, APureMethodIsMarked) {
  EXPECT_TRUE(type("farm::Job").is_abstract());
  EXPECT_TRUE(type("farm::Job").member("run").value().overloads()[0]->is_pure);
}

TEST_F(Reflect, PrivateFieldsAreOnlyKnownToExist) {
  EXPECT_TRUE(type("farm::Safe").has_hidden_state());
  EXPECT_EQ(type("farm::Safe").find_member("code_"), nullptr);
}

TEST_F(Reflect, AClassCanOptInToHavingItsPrivateFieldsDescribed) {
  const ilk::Value diary = create("farm::Diary");
  EXPECT_EQ(diary.get<int>("entry_.day").value(), 9);
  EXPECT_EQ(diary.get<int>("pages_").value(), 30);
  EXPECT_FALSE(diary.type().has_hidden_state());
}

TEST_F(Reflect, APrivateBaseIsHiddenStateOnlyIfItHasFields) {
  EXPECT_FALSE(type("farm::Quiet").has_hidden_state());
  EXPECT_TRUE(type("farm::Secretive").has_hidden_state());
  EXPECT_TRUE(type("farm::Secretive").bases().empty());
}

TEST_F(Reflect, OnlyADestructorThatSomeoneWroteKeepsMigrationFromSharingAPointer) {
  farm::Owner owner;
  farm::Tenant tenant;
  tenant.cart = owner.cart = new farm::Cart;
  EXPECT_EQ(ilk::migrate(ilk::View(tenant)).value().as<const farm::Tenant&>()->cart, owner.cart);
  EXPECT_EQ(ilk::migrate(ilk::View(owner)).error().kind(), ilk::ErrorKind::lifetime);
}

TEST_F(Reflect, PrivateMembersDecideCopyingUnlessThereIsACopyConstructor) {
  EXPECT_FALSE(create("farm::Barn").copy());
  EXPECT_TRUE(create("farm::Cloning").copy());
  EXPECT_TRUE(create("farm::Herd").copy());
}

TEST_F(Reflect, ATemplateInstanceTakesTheNameOfItsAlias) {
  EXPECT_EQ(ilk::type_of<farm::Pair<int>>().name(), "farm::IntPair");
  EXPECT_EQ(create("farm::IntPair").call("sum").value().as<int>().value(), 3);
}

TEST_F(Reflect, AnnotationsOnParametersAreNotes) {
  const ilk::Overload& keep = *module_.scope().member("farm::keep").value().overloads()[0];
  EXPECT_TRUE(keep.parameters[0].metadata->adopts);
  EXPECT_EQ(keep.parameters[1].default_value.as<std::string>().value(), "barn");
}

TEST_F(Reflect, TheBuilderAddsNotesToAReflectedMember) {
  EXPECT_EQ(type("farm::Cart").member("wheels").value().metadata().doc, "Added by hand.");
  EXPECT_EQ(type("farm::Cart").fields().size(), 2U);
}

}  // namespace reflect_test
