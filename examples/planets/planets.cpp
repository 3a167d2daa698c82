// Loads a JSON file into structs, stores them in SQLite, queries them back, and sorts them by a field that is named on
// the command line. No line of it reads, writes or compares any one field.
//
//     planets planets.json orbit.days
//     planets planets.json mass_kg rocky
#include <chrono>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <ilk/describe.hpp>
#include <ilk/json.hpp>
#include <ilk/reflect.hpp>
#include <ilk/sql.hpp>

enum class Family { rocky, gas_giant, ice_giant };

struct Orbit {
  double million_km;
  double days;
};

struct Discovery {
  std::chrono::sys_days date;
  std::string by;
};

struct Planet {
  std::string name;
  Family family;
  int diameter_km;
  double mass_kg;
  Orbit orbit;                          // The columns "orbit.million_km" and "orbit.days".
  std::vector<std::string> main_moons;  // A column of JSON.
  std::optional<Discovery> discovery;   // Two columns, which are NULL if there is none.
};

// With C++26 reflection, this list is not needed.
ILK_MODULE(planets, m) {
  m.enumeration<Family>("Family")
      .value("rocky", Family::rocky)
      .value("gas_giant", Family::gas_giant)
      .value("ice_giant", Family::ice_giant);
  m.type<Orbit>("Orbit").field<&Orbit::million_km>("million_km").field<&Orbit::days>("days");
  m.type<Discovery>("Discovery").field<&Discovery::date>("date").field<&Discovery::by>("by");
  m.type<Planet>("Planet")
      .field<&Planet::name>("name", ilk::sql::key)
      .field<&Planet::family>("family")
      .field<&Planet::diameter_km>("diameter_km")
      .field<&Planet::mass_kg>("mass_kg")
      .field<&Planet::orbit>("orbit")
      .field<&Planet::main_moons>("main_moons")
      .field<&Planet::discovery>("discovery");
}

int main(int count, char** arguments) try {
  if (count != 3 && count != 4) {
    std::cerr << "usage: planets FILE FIELD [FAMILY]\n";
    return 2;
  }
  const char* const field = arguments[2];
  const char* const family = arguments[3];  // Null, which binds NULL, if it is left out.
  ILK_LOAD(planets).value();

  std::vector<Planet> loaded;
  ilk::json::read_file_into(ilk::View(loaded), arguments[1]).value();

  const ilk::sql::Database db = ilk::sql::Database::open(":memory:").value();
  db.create_table<Planet>("planets").value();
  db.insert_all("planets", loaded).value();

  std::vector<Planet> found = db.query<Planet>("SELECT * FROM planets WHERE ?1 IS NULL OR family = ?1", family).value();
  ilk::sort(ilk::View(found), {{field}}).value();
  for (const Planet& planet : found) {
    const ilk::Result<ilk::Value> value = ilk::View(planet).get(field);
    std::cout << std::left << std::setw(9) << planet.name << (value ? ilk::description(*value).value() : "-") << '\n';
  }
} catch (const ilk::Exception& failure) {
  std::cerr << "planets: " << failure.what() << '\n';
  return 1;
}
