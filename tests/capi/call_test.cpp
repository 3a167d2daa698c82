// Calls from C, through each of the ways that they may take.
#include <ilk/capi/casts.hpp>
#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace c_calls {

struct Abacus {
  long beads = 9;

  /// The beads and then the arguments, as the digits of one number.
  template <class... Digits>
  [[nodiscard]] long join(Digits... digits) const {
    long number = beads;
    ((number = number * 10 + digits), ...);
    return number;
  }
};

ILK_MODULE(c_calls, m) {
  m.type<Abacus>("c_calls::Abacus")
      .field<&Abacus::beads>("beads")
      .method<&Abacus::join<>>("join0")
      .method<&Abacus::join<int>>("join1")
      .method<&Abacus::join<int, int>>("join2")
      .method<&Abacus::join<int, int, int>>("join3")
      .method<&Abacus::join<int, int, int, int>>("join4")
      .method<&Abacus::join<int, int, int, int, int>>("join5")
      .method<&Abacus::join<int>>("join_under_a_rather_long_name");
}

ILK_TEST_FIXTURE(CallFromC, c_calls);

/// The result by name, which must also be the result through the member. -1 for a failure.
std::int64_t call_both_ways(const std::string& name, const IlkValue* values, std::size_t count) {
  Abacus abacus;
  const IlkValue self = ilk::to_c(ilk::View(abacus));
  const IlkMember* member = ilk::to_c(&ilk::type_of<Abacus>().member(name).value());
  const IlkArguments arguments{values, count, nullptr, 0};
  IlkValue by_name, by_member;
  std::int64_t number = -1;
  const bool succeeded = ilk_value_call(self, ilk::to_c(name), &arguments, &by_name, nullptr);
  EXPECT_EQ(ilk_member_call(member, self, &arguments, &by_member, nullptr), succeeded);
  EXPECT_EQ(by_name.tag, by_member.tag);
  EXPECT_EQ(by_name.payload, by_member.payload);
  EXPECT_EQ(ilk_value_to_int64(by_name, &number, nullptr), succeeded);
  return succeeded ? number : -1;
}

TEST_F(CallFromC, PassesEachArgumentInItsPlaceAndRefusesAnyOtherNumberOfThem) {
  const IlkValue digits[] = {ilk_int32(1), ilk_int32(2), ilk_int32(3), ilk_int32(4), ilk_int32(5)};
  const std::int64_t joined[] = {9, 91, 912, 9123, 91234, 912345};
  for (std::size_t wanted = 0; wanted <= 5; ++wanted) {
    const std::string name = "join" + std::to_string(wanted);
    for (std::size_t given = 0; given <= 5; ++given)
      EXPECT_EQ(call_both_ways(name, digits, given), given == wanted ? joined[wanted] : -1) << name << given;
    EXPECT_EQ(call_both_ways(name, nullptr, wanted), wanted == 0 ? 9 : -1) << name;
  }
  EXPECT_EQ(call_both_ways("join_under_a_rather_long_name", digits, 1), 91);
}

TEST_F(CallFromC, ConvertsOrRefusesAnArgumentOfAnotherTypeInAnyPlace) {
  for (std::size_t place = 0; place < 4; ++place) {
    IlkValue digits[] = {ilk_int32(1), ilk_int32(1), ilk_int32(1), ilk_int32(1)};
    digits[place] = ilk_double(1);
    EXPECT_EQ(call_both_ways("join4", digits, 4), 91111);
    digits[place] = ilk_double(1.5);  // The choice that was just kept must not let this through.
    EXPECT_EQ(call_both_ways("join4", digits, 4), -1);
  }
}

TEST_F(CallFromC, OfAFieldFailsWithAnyNumberOfArguments) {
  const std::vector<IlkValue> digits(300, ilk_int32(1));
  for (std::size_t count = 0; count <= digits.size(); ++count)
    EXPECT_EQ(call_both_ways("beads", digits.data(), count), -1);
}

}  // namespace c_calls
