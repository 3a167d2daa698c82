// JSON in files and streams.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "fixture.hpp"

namespace saved {
namespace {

namespace fs = std::filesystem;

class JsonFiles : public Json {
 protected:
  void SetUp() override { create_directories(folder); }
  void TearDown() override { remove_all(folder); }

  [[nodiscard]] std::string saved_text() const { return json::read_file<Note>(file).value().text; }
  [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  /// Writes more than the process may, so that the write gets part of the way.
  [[nodiscard]] ilk::Result<void> write_past_limit() const {
    const rlimit limit{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &limit);
    const Note large{std::string(100'000, 'x')};
    return json::write_file(View(large), file);
  }

  const fs::path folder = fs::temp_directory_path() / ("ilk-json-test-" + std::to_string(getpid()));
  const fs::path file = folder / "note.json";
  const Note old{"old"};
};

using JsonFilesDeathTest = JsonFiles;

TEST_F(JsonFilesDeathTest, AProcessThatIsKilledWhileItWritesLeavesTheOldFileWhole) {
  json::write_file(View(old), file).value();
  const auto write_until_killed = [&] {
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    static_cast<void>(write_past_limit());
  };
  EXPECT_EXIT(write_until_killed(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(saved_text(), "old");
  ASSERT_EQ(file_count(), 2);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    EXPECT_TRUE(entry.path() == file || entry.file_size() == 4096);
}

TEST_F(JsonFilesDeathTest, AWriteThatFailsLeavesNothingBehind) {
  json::write_file(View(old), file).value();
  const auto write_until_refused = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    std::_Exit(fails(write_past_limit(), ErrorKind::io, {"note.json: cannot write it"}) ? 0 : 1);
  };
  EXPECT_EXIT(write_until_refused(), testing::ExitedWithCode(0), "");
  const Note bad{"\xff"};
  EXPECT_FALSE(json::write_file(View(bad), file));
  EXPECT_EQ(saved_text(), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(JsonFiles, ReplacingAFileKeepsItsPermissionsAndLinks) {
  const fs::path link = folder / "link.json";
  fs::create_symlink("note.json", link);
  json::write_file(View(old), link).value();
  permissions(file, fs::perms(0640));
  Note note{"new"};
  json::write_file(View(note), link).value();
  EXPECT_TRUE(is_symlink(link));
  EXPECT_EQ(status(file).permissions(), fs::perms(0640));
  note = {};
  json::read_file_into(View(note), file).value();
  EXPECT_EQ(note.text, "new");
}

TEST_F(JsonFiles, AnErrorNamesTheFile) {
  EXPECT_TRUE(fails(json::read_file<Note>(file), ErrorKind::io, {"note.json: cannot open it: No such file"}));
  EXPECT_TRUE(fails(json::read_file<Note>(folder), ErrorKind::io, {"directory"}));
  EXPECT_TRUE(fails(json::write_file(View(old), folder), ErrorKind::io, {"not a regular file"}));
  std::ofstream(file) << "{\n\"w\": true}";
  EXPECT_TRUE(fails(json::read_file<Note>(file), ErrorKind::wrong_type, {"note.json: line 2, column 6, at /w"}));
}

TEST_F(Json, LinesAreReadOneAtATime) {
  std::istringstream input("\xef\xbb\xbf{\"qty\":2}\r\n\r\n{\"qty\":true}\n{\"qty\":4}");
  json::LineReader lines(type_of<Line>(), input);
  EXPECT_EQ(lines.next().value()->get<int>("qty").value(), 2);
  EXPECT_EQ(input.tellg(), 14);
  EXPECT_TRUE(fails(lines.next(), ErrorKind::wrong_type, {"line 3, column 8, at /qty"}));
  EXPECT_EQ(lines.next().value()->get<int>("qty").value(), 4);
  EXPECT_FALSE(lines.next().value());

  for (const auto& [text, cause] : {std::pair{"[\n{}\n]", "no array around them"}, {"{}\r{}\r", "CR alone"}}) {
    std::istringstream other(text);
    EXPECT_TRUE(fails(json::LineReader(type_of<Line>(), other).next(), ErrorKind::syntax, {cause}));
  }
  std::istringstream throwing("{}\n");
  throwing.exceptions(std::ios::failbit);
  json::LineReader only(type_of<Line>(), throwing);
  EXPECT_TRUE(only.next().value() && !only.next().value() && !only.next().value());

  std::ifstream unopened;
  unopened.setstate(std::ios::failbit);
  EXPECT_TRUE(fails(json::LineReader(type_of<Line>(), unopened).next(), ErrorKind::io));
}

}  // namespace
}  // namespace saved
