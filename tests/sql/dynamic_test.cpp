// Composed types, run-time classes and untyped values.
#include "model.hpp"
#include "support/random_values.hpp"

namespace storing {
namespace {

TEST_F(Sql, RandomValuesOfRandomTypesComeBackEqual) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    ilk::testing::RandomValues random(seed, true);
    const Type& type = record({{"id", type_of<int>()}, {"x", random.type(1)}, {"nested", random.record(3)}});
    const Array rows;
    for (int count = 0; count < 4; ++count) rows.append(random.value(type)).value();
    // Half the tables get their columns by being brought up to date.
    if (seed % 2 != 0) run("CREATE TABLE t (id INTEGER)");
    db.create_table("t", type).value();
    db.insert_all("t", rows).value();
    const Array read = db.query(type, "SELECT * FROM t").value();
    ASSERT_TRUE(deep_equal(read, rows).value()) << describe(rows).value() << '\n' << describe(read).value();
    run("DROP TABLE t");
  }
}

TEST_F(Sql, EmbeddedFieldsAreColumnsOfTheirOwnAndARecursiveFieldIsJson) {
  const Type& stamp = named_type("Stamp", record({{"serial", type_of<int>()}})).value();
  const Type& link = declare_type("StoredLink").value();
  define_type(link, record({{"Stamp", stamp, {}, true},
                            {"next", pointer_to(link).value()},
                            {"note", pointer_to(type_of<std::string>()).value()},
                            {"spare", type_of<int>(), R"(db:"-" json:"-")"}}))
      .value();
  db.create_table("links", link).value();
  run(R"(INSERT INTO links (serial, next, note) VALUES (1, '{"serial":2,"next":null,"note":null}', 'hi'))");
  const Value head = db.query_one(link, "SELECT * FROM links").value();
  EXPECT_EQ(head.get<int>("next.serial").value(), 2);
  db.insert("links", head).value();
  EXPECT_EQ(dump("links").at(0), dump("links").at(1));
}

TEST_F(Sql, AnInstanceIsRestoredWithoutItsInit) {
  const Class pet = make_class("Tagged", {type_of<Pet>()},
                               {slots({{"weight", type_of<double>()}, "tag"}),
                                {"__init__", [](Self self, double weight) { return self.set("weight", weight); }}})
                        .value();
  db.create_table("pets", pet).value();
  const Value rex = pet.create(4.5).value();
  rex.set("name", "Rex").value();
  rex.set("tag", "10.00").value();
  db.insert("pets", rex).value();
  db.insert("pets", pet.create(2.0).value()).value();
  EXPECT_THAT(dump("pets"), ElementsAre("'Rex',1,4.5,'10.00'", "'',1,2.0,NULL"));

  const Array read = db.query(pet, "SELECT * FROM pets").value();
  EXPECT_EQ(read[0].type(), pet.as_type());
  EXPECT_EQ(read[0].as<const Pet&>().value().name, "Rex");
  EXPECT_EQ(read[0].get<double>("weight").value(), 4.5);
  EXPECT_EQ(read[0].get<std::string>("tag").value(), "10.00");
  EXPECT_TRUE(read[1].get("tag").value().is_void());
}

TEST_F(Sql, AnInstancesDictIsStoredInColumnsOrRefused) {
  const Class bag = make_class("Bag").value();
  EXPECT_TRUE(fails(db.create_table("bags", bag), ErrorKind::unsupported, {"no stored fields"}));
  run("CREATE TABLE bags (colour TEXT, is_full)");
  const Value made = bag.create().value();
  made.set("colour", "red").value();
  made.set("is_full", true).value();
  db.insert("bags", made).value();
  const Value read = db.query_one(bag, "SELECT * FROM bags WHERE colour = :colour", made).value();
  EXPECT_EQ(read.get<std::string>("colour").value(), "red");
  EXPECT_TRUE(read.get<bool>("is_full").value());
  made.set("size", 3).value();
  EXPECT_TRUE(fails(db.insert("bags", made), ErrorKind::no_such_member, {"\"size\""}));
}

TEST_F(Sql, AFieldOfAnyTypeKeepsWhatSortOfValueItHolds) {
  const Type& type = holder<Value>();
  db.create_table("t", type).value();
  const std::uint8_t byte = 1;
  const Array values = Array::of(5, 0.5, "5", Data({&byte, 1}), true, Array::of(1, "a"), nullptr);
  for (const View value : values) db.insert("t", type.create(value).value()).value();
  EXPECT_THAT(dump("t"), ElementsAre("5", "0.5", "'5'", "X'01'", "X'696C6B3A6A736F6E3A74727565'",
                                     "X'696C6B3A6A736F6E3A5B312C2261225D'", "NULL"));
  EXPECT_TRUE(object_equal(db.query(type_of<Value>(), "SELECT x FROM t").value(), values).value());

  const std::string marked = "ilk:json:1";
  const std::vector<std::uint8_t> lookalike(marked.begin(), marked.end());
  EXPECT_TRUE(fails(db.insert("t", type.create(lookalike).value()), ErrorKind::out_of_range, {"read back as JSON"}));
  EXPECT_TRUE(fails(db.insert("t", type.create(Pet()).value()), ErrorKind::unsupported, {"\"x\"", "Pet"}));
}

TEST_F(Sql, AStringIsTextAndADataIsAnyBytes) {
  const Type& type = record({{"text", type_of<String>()}, {"bytes", type_of<Data>()}, {"list", type_of<Array>()}});
  db.create_table("t", type).value();
  EXPECT_THAT(db.query<std::string>("SELECT type FROM pragma_table_info('t')").value(),
              ElementsAre("TEXT", "BLOB", "BLOB"));
  const std::string marked = "ilk:json:1";
  const std::vector<std::uint8_t> bytes(marked.begin(), marked.end());
  const Value row = type.create(String::make("10").value(), Data(bytes), Array::of(0.5, true)).value();
  db.insert("t", row).value();
  EXPECT_TRUE(deep_equal(db.query_one(type, "SELECT * FROM t").value(), row).value());
  EXPECT_TRUE(fails(db.query_one(type, "SELECT NULL AS text"), ErrorKind::null_value, {"\"text\""}));
}

TEST_F(Sql, AClassCannotPullTheRowFromUnderItsOwnReading) {
  sql::Rows rows = db.stream("VALUES ('one'), ('two')").value();
  const auto from_data = [&](Class type, View) {
    EXPECT_TRUE(fails(rows.next(), ErrorKind::busy));
    EXPECT_TRUE(fails(db.close(), ErrorKind::busy));
    return type.create();
  };
  const Class meddler =
      make_class("Meddler", {}, {{"to_data", [](Self) { return 0; }}, {"from_data", class_method(from_data)}}).value();
  EXPECT_EQ(rows.read_all(meddler).value().size(), 2);
}

}  // namespace
}  // namespace storing
