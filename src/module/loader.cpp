#include "module/loader.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

#include "core/failure.hpp"
#include "core/type_state.hpp"

namespace ilk::detail {
namespace {

namespace fs = std::filesystem;

Error bad_file(std::string reason) { return {ErrorKind::bad_module, std::move(reason)}; }

FileStamp stamp_from(const struct stat& status) {
  return {static_cast<std::int64_t>(status.st_dev),
          static_cast<std::int64_t>(status.st_ino),
          status.st_size,
          status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec,
          status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

class File {
 public:
  // Opening a named pipe must not wait for a writer.
  explicit File(const std::string& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0 || ::fstat(descriptor_, &status_) != 0) problem_ = errno;
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  [[nodiscard]] int problem() const { return problem_ == 0 && S_ISDIR(status_.st_mode) ? EISDIR : problem_; }
  [[nodiscard]] FileStamp stamp() const { return stamp_from(status_); }
  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(status_.st_size); }
  [[nodiscard]] bool has(std::uint64_t offset, std::uint64_t length) const {
    return offset <= size() && length <= size() - offset;
  }

  /// The kernel refuses a read lease on a file that is open for writing. It says nothing of other users' files.
  [[nodiscard]] bool has_writer() const {
    ::fcntl(descriptor_, F_SETSIG, SIGURG);  // A writer that came just now would raise SIGIO, which ends the process.
    if (::fcntl(descriptor_, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
    ::fcntl(descriptor_, F_SETLEASE, F_UNLCK);
    return false;
  }

  /// File times move in ticks of a few milliseconds. Once the tick of the last change is over, the next must show.
  void wait_out_tick() const {
    using namespace std::chrono;
    constexpr milliseconds longest_tick(11);
    const nanoseconds changed = seconds(status_.st_ctim.tv_sec) + nanoseconds(status_.st_ctim.tv_nsec);
    const nanoseconds age = system_clock::now().time_since_epoch() - changed;
    if (abs(age) < longest_tick) std::this_thread::sleep_for(longest_tick - age);
  }

  /// Empty if the file is too short.
  template <class T>
  [[nodiscard]] std::vector<T> read(std::uint64_t offset, std::uint64_t count) const {
    if (!has(offset, count * sizeof(T))) return {};
    std::vector<T> items(count);
    const ssize_t got = ::pread(descriptor_, items.data(), count * sizeof(T), static_cast<off_t>(offset));
    return std::cmp_equal(got, count * sizeof(T)) ? items : std::vector<T>();
  }

 private:
  int descriptor_;
  struct stat status_{};
  int problem_ = 0;
};

/// A file with a name that this process has never mapped, as dlopen knows libraries by name. It ends with its scope.
class PrivateCopy {
 public:
  /// It lies beside the original if it may, so that $ORIGIN finds the same libraries.
  PrivateCopy(const fs::path& original, std::span<const char> bytes) {
    static constinit std::atomic<std::size_t> count = 0;
    const bool is_beside = ::access(original.parent_path().c_str(), W_OK) == 0;
    const fs::path folder = is_beside ? original.parent_path() : fs::temp_directory_path();
    path = folder / ("." + original.filename().string() + "." + std::to_string(++count) + ".XXXXXX");
    const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) return;
    ::close(descriptor);
    std::ofstream stream(path, std::ios::binary);
    is_whole = stream.write(bytes.data(), std::ssize(bytes)).flush().good();
  }
  PrivateCopy(const PrivateCopy&) = delete;
  PrivateCopy& operator=(const PrivateCopy&) = delete;
  ~PrivateCopy() { ::unlink(path.c_str()); }

  std::string path;
  bool is_whole = false;
};

/// The highest value among the segment's ilk notes of this type, or 0 if it has none.
std::uint32_t note_in(const File& file, const Elf64_Phdr& segment, std::uint32_t type) {
  const std::vector<char> notes = file.read<char>(segment.p_offset, segment.p_filesz);
  const auto padded = [align = std::max<std::size_t>(segment.p_align, 4)](std::size_t at) {
    return (at + align - 1) / align * align;
  };
  std::uint32_t highest = 0;
  for (std::size_t at = 0; at < notes.size() && notes.size() - at >= sizeof(Elf64_Nhdr);) {
    Elf64_Nhdr note;
    std::memcpy(&note, &notes[at], sizeof note);
    const std::size_t owner = at + sizeof note;
    const std::size_t content = padded(owner + note.n_namesz);
    if (content > notes.size() || notes.size() - content < note.n_descsz) break;
    if (note.n_type == type && note.n_descsz == sizeof highest && note.n_namesz == sizeof ILK_MODULE_NOTE_OWNER &&
        std::memcmp(&notes[owner], ILK_MODULE_NOTE_OWNER, note.n_namesz) == 0) {
      std::uint32_t value = 0;
      std::memcpy(&value, &notes[content], sizeof value);
      highest = std::max(highest, value);
    }
    at = padded(content + note.n_descsz);
  }
  return highest;
}

/// The section headers come last, so a file that was given its full size before its content has zeros there.
bool has_section_headers(const File& file, const Elf64_Ehdr& header) {
  const std::vector<Elf64_Shdr> sections = file.read<Elf64_Shdr>(header.e_shoff, header.e_shnum);
  return sections.size() == header.e_shnum && (header.e_shstrndx == SHN_UNDEF || header.e_shstrndx >= sections.size() ||
                                               sections[header.e_shstrndx].sh_type == SHT_STRTAB);
}

std::string loader_error() {
  const char* text = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
  std::string message = text ? text : "the loader gave no reason";
  if (const std::size_t symbol = message.find(": _Z"); symbol != std::string::npos) {
    message.replace(symbol + 2, std::string::npos, demangle(&message[symbol + 2]));
  }
  return message;
}

/// The addresses of the loaded binary that holds `address`. Empty if none does.
std::span<const char> extent_around(const void* address) {
  std::span<const char> extent(static_cast<const char*>(address), std::size_t{0});
  const auto widen = [](dl_phdr_info* binary, std::size_t, void* data) {
    auto& known = *static_cast<std::span<const char>*>(data);
    std::uintptr_t low = UINTPTR_MAX, high = 0;
    for (const Elf64_Phdr& segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      low = std::min(low, binary->dlpi_addr + segment.p_vaddr);
      high = std::max(high, binary->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    const auto inside = reinterpret_cast<std::uintptr_t>(known.data());
    if (inside < low || inside >= high) return 0;
    known = {reinterpret_cast<const char*>(low), high - low};
    return 1;
  };
  dl_iterate_phdr(widen, &extent);
  return extent;
}

}  // namespace

std::optional<FileStamp> stamp_of(const fs::path& file) noexcept {
  struct stat status{};
  return ::stat(file.c_str(), &status) == 0 ? std::optional(stamp_from(status)) : std::nullopt;
}

bool is_static_storage(const void* address) { return !extent_around(address).empty(); }

// dlopen would die of SIGBUS on a file that is cut short.
Result<bool> inspect_module(const std::string& path) {
  const File file(path);
  if (file.problem() != 0) return bad_file(std::generic_category().message(file.problem()));
  const std::vector<Elf64_Ehdr> header = file.read<Elf64_Ehdr>(0, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0)
    return bad_file("it is not an ilk module, nor any shared library");
  if (header[0].e_ident[EI_CLASS] != ELFCLASS64) return bad_file("it was built for another kind of machine");
  const std::vector<Elf64_Phdr> segments = file.read<Elf64_Phdr>(header[0].e_phoff, header[0].e_phnum);
  const auto is_present = [&](const Elf64_Phdr& segment) { return file.has(segment.p_offset, segment.p_filesz); };
  if (segments.size() != header[0].e_phnum || !std::ranges::all_of(segments, is_present) ||
      !has_section_headers(file, header[0])) {
    return bad_file("the file is cut short");
  }

  const auto note = [&](std::uint32_t type) {
    std::uint32_t highest = 0;
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type == PT_NOTE) highest = std::max(highest, note_in(file, segment, type));
    }
    return highest;
  };
  const std::uint32_t version = note(ILK_MODULE_NOTE_TYPE);
  if (version == 0) return bad_file("it is not an ilk module, as it has no ILK_MODULE");
  if (version <= ILK_ABI_VERSION) return note(ILK_RELOADABLE_NOTE_TYPE) != 0;
  return bad_file("it has ABI version " + std::to_string(version) + ", and this ilk reads up to version " +
                  std::to_string(ILK_ABI_VERSION) + "; upgrade ilk, or build the module again");
}

Result<Snapshot> take_snapshot(const fs::path& path, std::optional<FileStamp>& stamp) {
  const File file(path);
  if (file.problem() != 0) return stamp = stamp_of(path), bad_file(std::generic_category().message(file.problem()));
  file.wait_out_tick();
  const bool had_writer = file.has_writer();
  std::vector<char> bytes = file.read<char>(0, file.size());
  if (had_writer || stamp_of(path) != file.stamp()) return bad_file("the file is still being written");
  stamp = file.stamp();
  const std::size_t digest = std::hash<std::string_view>()({bytes.data(), bytes.size()});
  return Snapshot{std::move(bytes), digest};
}

Result<MappedModule> map_module(const fs::path& file) {
  // A module may carry parts of libstdc++, and a mixture of two copies breaks locales and streams. The process's copy
  // must come first, as it does in a C++ program, even where a host such as Python has loaded it privately.
  [[maybe_unused]] static void* const shared = dlopen("libstdc++.so.6", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  void* entry = library ? dlsym(library, ILK_MODULE_ENTRY_NAME) : nullptr;
  if (!entry) return bad_file(loader_error());
  std::size_t count = 0;
  const IlkModulePart* first = reinterpret_cast<IlkModuleEntry>(entry)(&count);
  if (count == 0) return bad_file("it has no ILK_MODULE");
  return MappedModule{{first, count}, extent_around(first)};
}

Result<MappedModule> map_snapshot(const Snapshot& snapshot, const fs::path& file) {
  const PrivateCopy copy(file, snapshot.bytes);
  if (!copy.is_whole) return Error(ErrorKind::io, "cannot write its private copy " + in_quotes(copy.path));
  const Result<bool> is_reloadable = inspect_module(copy.path);
  if (!is_reloadable) return is_reloadable.error();
  if (!*is_reloadable) return bad_file("the new build is not reloadable");
  return map_module(copy.path);
}

}  // namespace ilk::detail
