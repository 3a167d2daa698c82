// Classes for the tests of ilk.Database to store.
#include <optional>
#include <string>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/sql/notes.hpp>

namespace ledger {

enum class State { open, paid };

struct Place {
  std::string city;
  int floor = 0;
};

struct Sale {
  int id = 0;
  std::string customer;
  double price = 0;
  State state = State::open;
  std::optional<std::uint64_t> coupon;
  Place place;
  std::vector<std::string> tags;
};

struct Day {
  std::vector<Sale> sales;
};

}  // namespace ledger

ILK_MODULE(ledger, m) {
  using namespace ledger;
  m.enumeration<State>("ledger::State").value("open", State::open).value("paid", State::paid);
  m.type<Place>("ledger::Place").field<&Place::city>("city").field<&Place::floor>("floor");
  m.type<Sale>("ledger::Sale")
      .field<&Sale::id>("id", ilk::sql::key)
      .field<&Sale::customer>("customer")
      .field<&Sale::price>("price")
      .field<&Sale::state>("state")
      .field<&Sale::coupon>("coupon")
      .field<&Sale::place>("place")
      .field<&Sale::tags>("tags");
  m.type<Day>("ledger::Day").field<&Day::sales>("sales");
}
