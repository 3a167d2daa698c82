// A host that embeds Python shares one registry with the extension and with the modules that either of them loads.
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

namespace host {

struct Score {
  int points = 0;
};

Score score;
ilk::Value mailbox;

}  // namespace host

ILK_MODULE(host, m) {
  m.type<host::Score>("Score").field<&host::Score::points>("points");
  m.variable<&host::score>("score");
  m.variable<&host::mailbox>("mailbox");
}

namespace {

/// Python finds its standard library from the path of its own executable.
bool start_python() {
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  const bool is_started =
      !PyStatus_Exception(PyConfig_SetBytesString(&config, &config.program_name, ILK_TEST_PYTHON)) &&
      !PyStatus_Exception(Py_InitializeFromConfig(&config));
  PyConfig_Clear(&config);
  return is_started;
}

bool runs(const char* script) { return PyRun_SimpleString(script) == 0; }

TEST(Embedding, SharesTypesAndObjectsWithPython) {
  ILK_LOAD(host).value();
  const ilk::Module harbour = ilk::load(ILK_TEST_MODULES "/python_harbour.so").value();
  host::mailbox = harbour.type("harbour::Boat").value().create("Tern", 2).value();
  ASSERT_TRUE(start_python());

  ASSERT_TRUE(
      runs("import ilk\n"
           "host = ilk.linked('host')\n"
           "harbour = ilk.load('" ILK_TEST_MODULES "/python_harbour.so').harbour\n"
           "assert type(host.mailbox) is harbour.Boat and type(host.score) is host.Score\n"
           "host.mailbox.board(3)\n"
           "host.score.points = 7\n"));
  EXPECT_EQ(host::mailbox.get<int>("crew").value(), 5);
  EXPECT_EQ(host::score.points, 7);

  EXPECT_EQ(ilk::find_type("Fleet"), nullptr);
  ASSERT_TRUE(runs("host.mailbox = ilk.load('" ILK_TEST_MODULES "/python_yard.so').Fleet()\n"));
  EXPECT_EQ(&host::mailbox.type(), ilk::find_type("Fleet"));

  ASSERT_TRUE(runs("host.mailbox = lambda vec: vec.x + 1\n"));
  const ilk::Value vec = harbour.type("harbour::Vec").value().create(2, 0).value();
  EXPECT_EQ(host::mailbox.invoke(vec).value().as<double>().value(), 3);

  ASSERT_EQ(Py_FinalizeEx(), 0);
  EXPECT_TRUE(host::mailbox.invoke(vec).value().is_void());
  host::mailbox = {};
}

}  // namespace
