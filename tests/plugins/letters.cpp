// A module for GCC 16 to build, with its own copy of libstdc++.
#include <functional>
#include <stdexcept>
#include <system_error>

#include <ilk/describe.hpp>

namespace {

std::string sign(const std::string& letter) { return letter + ", with the compliments of another compiler"; }
void extend(std::string& letter) { letter.append(100, '!'); }
void refuse() { throw std::system_error(std::make_error_code(std::errc::permission_denied), "sealed"); }

std::string catch_from(const std::function<void()>& callback) {
  try {
    callback();
  } catch (const std::out_of_range& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace

ILK_MODULE(letters, m) {
  m.function<&sign>("sign");
  m.function<&extend>("extend");
  m.function<&refuse>("refuse");
  m.function<&catch_from>("catch_from");
}
