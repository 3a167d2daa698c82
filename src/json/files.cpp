// JSON in files and streams.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <istream>
#include <random>

#include "reader.hpp"

namespace ilk::json {
namespace detail {
namespace {

/// Throws the reason that errno gives, unless the call succeeded.
template <class Status>
Status succeeded(Status status, std::string_view action) {
  if (status >= 0) return status;
  throw Error(ErrorKind::io, words("cannot ", action, ": ", std::generic_category().message(errno)));
}

class Descriptor {
 public:
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }

  operator int() const noexcept { return number_; }

 private:
  int number_;
};

/// It may be a pipe, whose size is not known.
std::string contents_of(const std::filesystem::path& path) {
  const Descriptor file(succeeded(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "open it"));
  struct stat status{};
  succeeded(::fstat(file, &status), "read it");
  std::string text;
  std::size_t used = 0;
  for (auto expected = static_cast<std::size_t>(status.st_size);;) {
    if (std::max(used, expected) > max_size) throw Error(ErrorKind::out_of_range, "the text is 4 GiB or longer");
    if (text.size() - used < parser_padding) text.resize(std::max(used + (1 << 16), expected + parser_padding));
    const auto count = succeeded(TEMP_FAILURE_RETRY(::read(file, text.data() + used, text.size() - used)), "read it");
    if (count == 0) break;
    used += static_cast<std::size_t>(count);
  }
  text.resize(used);
  return text;
}

/// The file that a link leads to, which need not exist. The link itself is to stay.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && is_symlink(path, ignored); ++hops) path = path.parent_path() / read_symlink(path);
  return path;
}

/// Writes a file beside the old one, and renames it once all of it is on the disk.
void replace_file(const std::filesystem::path& given, std::string_view text) {
  struct stat old{};
  const bool exists = ::stat(given.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) succeeded(-1, "write it");
  if (exists && !S_ISREG(old.st_mode)) throw Error(ErrorKind::io, "cannot replace it, as it is not a regular file");
  if (exists) succeeded(::access(given.c_str(), W_OK), "write it");

  const std::filesystem::path path = behind_links(given);
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const std::filesystem::path draft =
      folder / words(".", path.filename().native().substr(0, 200), ".", std::to_string(std::random_device()()), ".tmp");
  const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  const Descriptor file(succeeded(::open(draft.c_str(), flags, exists ? 0600 : 0666), "create a file in its folder"));
  try {
    while (!text.empty()) {
      text.remove_prefix(
          static_cast<std::size_t>(succeeded(TEMP_FAILURE_RETRY(::write(file, text.data(), text.size())), "write it")));
    }
    if (exists) {
      [[maybe_unused]] const int unless_forbidden = ::fchown(file, old.st_uid, old.st_gid);
      succeeded(::fchmod(file, old.st_mode & 07777), "keep its permissions");
    }
    succeeded(::fsync(file), "write it");
    succeeded(::rename(draft.c_str(), path.c_str()), "replace it");
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  // The file is whole either way, so this can only make the new one last.
  ::fsync(Descriptor(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)));
}

/// The likely cause of a syntax error may be that the text is not JSON Lines at all.
Error with_hint_on_lines(const Error& error, std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  const bool has_lone_return = line.find('\r') != std::string_view::npos;
  const bool goes_on = line.ends_with('[') || line.ends_with('{') || line.ends_with(',');
  if (error.kind() != ErrorKind::syntax || !(has_lone_return || goes_on)) return error;
  const char* hint = has_lone_return ? "; a line must end in LF or CRLF, and not in CR alone"
                                     : "; JSON Lines has one whole value on each line, with no array around them";
  return Error(error.kind(), error.message() + hint).within("", error.path());
}

template <class Body>
auto naming_file(const std::filesystem::path& path, Body body) noexcept {
  const auto result = as_result(body);
  return as_result([&] { return result ? result : result.error().within(path.native() + ": "); });
}

}  // namespace
}  // namespace detail

Result<void> write_file(const Handle& value, const std::filesystem::path& path, const WriteOptions& options) noexcept {
  return detail::naming_file(path, [&]() -> Result<void> {
    detail::replace_file(path, detail::checked(write(value, options)) + '\n');
    return {};
  });
}

Result<Value> read_file(const Type& type, const std::filesystem::path& path, const ReadOptions& options) noexcept {
  return detail::naming_file(path, [&] { return read(type, detail::contents_of(path), options); });
}

Result<void> read_file_into(const Handle& target, const std::filesystem::path& path,
                            const ReadOptions& options) noexcept {
  return detail::naming_file(path, [&] { return read_into(target, detail::contents_of(path), options); });
}

Result<std::optional<Value>> LineReader::next() noexcept {
  return as_result([&]() -> Result<std::optional<Value>> {
    // Reading past the end would throw, in a stream that is set to.
    while (input_->good() && input_->peek() != EOF && std::getline(*input_, line_)) {
      ++line_number_;
      const std::size_t start = line_.starts_with("\xef\xbb\xbf") ? 3 : 0;
      if (line_.find_first_not_of(" \t\r", start) == std::string::npos) continue;
      line_.reserve(line_.size() + detail::parser_padding);
      try {
        return std::optional(detail::read_from_line(*type_, line_, options_, line_number_));
      } catch (const Error& error) {
        return detail::with_hint_on_lines(error, line_);
      }
    }
    if (input_->bad() || !input_->eof()) return Error(ErrorKind::io, "cannot read from the stream");
    return std::optional<Value>();
  });
}

}  // namespace ilk::json
