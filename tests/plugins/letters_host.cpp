// A host for another compiler to build. It has no GoogleTest, which is built for one standard library.
#include <cstdio>
#include <stdexcept>
#include <system_error>

#include <ilk/ilk.hpp>

namespace {

int failures = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::fprintf(stderr, "failed: %s\n", what), ++failures;
}

std::string text_of(ilk::Result<ilk::Value> result) { return result.value().as<std::string>().value(); }

bool is_refusal(const ilk::Result<ilk::Value>& result) {
  try {
    if (!result) result.error().rethrow();
  } catch (const std::system_error& error) {
    return error.code() == std::errc::permission_denied && std::string_view(error.what()).starts_with("sealed");
  }
  return false;
}

}  // namespace

int main(int count, char** words) try {
  const ilk::Module letters = ilk::load(count == 2 ? words[1] : "").value();

  std::string letter = "Dear host";
  expect(text_of(letters.call("sign", letter)) == "Dear host, with the compliments of another compiler",
         "a string comes back whole");
  letters.call("extend", letter).value();
  expect(letter == "Dear host" + std::string(100, '!'), "the module can grow the host's string");

  expect(is_refusal(letters.call("refuse")), "the module's exception reaches the host as itself");
  const ilk::Value thrower = ilk::make_function(
      [](const ilk::Arguments&) -> ilk::Result<ilk::Value> { throw std::out_of_range("from the host"); });
  expect(text_of(letters.call("catch_from", thrower)) == "from the host", "the host's exception reaches the module");
  expect(std::uncaught_exceptions() == 0, "no exception is left in flight");
  return failures;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
