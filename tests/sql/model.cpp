#include "model.hpp"

#include <ilk/describe.hpp>

ILK_MODULE(stored, m) {
  using namespace storing;
  m.enumeration<Genre>("Genre")
      .value("poem", Genre::poem)
      .value("novel", Genre::novel, ilk::former_name("story"))
      .value("play", Genre::play, ilk::rename("drama"));
  m.enumeration<Access>("Access").value("read", may_read).value("write", may_write).value("run", may_run);
  m.type<Author>("Author").field<&Author::id>("id", sql::key).field<&Author::name>("name");
  m.type<Book>("Book")
      .field<&Book::id>("id")
      .field<&Book::title>("title", ilk::former_name("heading"))
      .field<&Book::author_id>("author_id");
  m.type<Credit>("Credit").field<&Credit::book>("book").field<&Credit::author>("author");
  m.type<Pet>("Pet").field<&Pet::name>("name").field<&Pet::age>("age");
  m.type<Owner>("Owner").field<&Owner::id>("id").field<&Owner::pet>("pet");
  m.type<Licence>("Licence").field<&Licence::number>("number", ilk::required).field<&Licence::year>("year");
  m.type<Stat>("Stat").field<&Stat::big>("big").field<&Stat::tiny>("tiny");
  m.type<Secret>("Secret").field<&Secret::raw>("raw");
  m.type<Tunable>("Tunable").field<&Tunable::text>("text").field<&Tunable::number>("number");
  m.type<Code>("Code").method<&Code::to_data>("to_data").method<&Code::from_data>("from_data", "text");
  m.type<Everything>("Everything")
      .base<Author>()
      .field<&Everything::flag>("flag")
      .field<&Everything::ratio>("ratio")
      .field<&Everything::genre>("genre")
      .field<&Everything::access>("access")
      .field<&Everything::bytes>("bytes")
      .field<&Everything::when>("when")
      .field<&Everything::length>("length")
      .field<&Everything::label>("label")
      .field<&Everything::lists>("lists")
      .field<&Everything::remark>("remark")
      .field<&Everything::count>("count")
      .field<&Everything::friend_>("friend_", ilk::rename("friend"))
      .field<&Everything::pet>("pet")
      .field<&Everything::code>("code")
      .bit_field<unsigned>("mode", [](auto& object, auto value) { object.mode = value; })
      .field<&Everything::percent>("percent", ilk::range(0, 100))
      .field<&Everything::cache>("cache", ilk::skip);
}

static ilk::Result<ilk::Module> load_stored() { return ILK_LOAD(stored); }
ilk::Result<ilk::Module> storing::load_model() { return load_stored(); }

namespace storing {

std::vector<std::string> Sql::dump(const std::string& table) const {
  std::string values;
  for (const std::string& name : db.query<std::string>("SELECT name FROM pragma_table_info(?)", table).value())
    values += (values.empty() ? "quote(" : " || ',' || quote(") + sql::quote_name(name).value() + ")";
  return db.query<std::string>("SELECT " + values + " FROM " + sql::quote_name(table).value()).value();
}

std::string Sql::file(std::string_view name) {
  if (folder_.empty()) {
    folder_ = ::testing::TempDir() + "ilk-sql-XXXXXX";
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
  }
  return folder_ + '/' + std::string(name);
}

}  // namespace storing
