#include "run.hpp"

namespace tool_test {
namespace {

const std::string pugi = ILK_TEST_MODULES "/pugi.so";

TEST(Demo, PrintsTheEntriesOfTheFeed) {
  const Outcome outcome = run({ILK_TEST_HOST, pugi, ILK_TEST_FEED});
  EXPECT_THAT(outcome, Succeeds());
  EXPECT_EQ(outcome.out, R"(Harbour Ferries: service notices
  2026-11-23  Gale warning: no sailings to the outer islands after 14:00
  2026-11-16  North Pier waiting room & café reopen
  2026-11-09  Low spring tide: the 07:15 takes foot passengers only
  2026-10-19  The winter timetable starts on 1 November
)");
}

TEST(Demo, ReportsMalformedXmlInPugixmlsWords) {
  const Folder folder;
  folder.write("bad.xml", "<feed><title></feed>");
  EXPECT_THAT(run({ILK_TEST_HOST, pugi, folder / "bad.xml"}), FailsWith("Start-end tags mismatch"));
}

}  // namespace
}  // namespace tool_test
