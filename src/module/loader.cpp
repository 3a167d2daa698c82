#include "module/loader.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>

#include "core/failure.hpp"
#include "core/type_state.hpp"

namespace ilk::detail {
namespace {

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
  [[nodiscard]] bool has(std::uint64_t offset, std::uint64_t size) const {
    const auto end = static_cast<std::uint64_t>(status_.st_size);
    return offset <= end && size <= end - offset;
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

/// The highest ABI version among the segment's ilk notes, or 0 if it has none.
std::uint32_t abi_version_in(const File& file, const Elf64_Phdr& segment) {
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
    if (note.n_type == ILK_MODULE_NOTE_TYPE && note.n_descsz == sizeof highest &&
        note.n_namesz == sizeof ILK_MODULE_NOTE_OWNER &&
        std::memcmp(&notes[owner], ILK_MODULE_NOTE_OWNER, note.n_namesz) == 0) {
      std::uint32_t version = 0;
      std::memcpy(&version, &notes[content], sizeof version);
      highest = std::max(highest, version);
    }
    at = padded(content + note.n_descsz);
  }
  return highest;
}

/// Why the file cannot be loaded, if it cannot. dlopen would die of SIGBUS on one that is cut short.
std::optional<std::string> find_fault(const std::string& path) {
  if (path.find('\0') != std::string::npos) return "the path holds a null byte";
  const File file(path);
  if (file.problem() != 0) return std::generic_category().message(file.problem());
  const std::vector<Elf64_Ehdr> header = file.read<Elf64_Ehdr>(0, 1);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0)
    return "it is not an ilk module, nor any shared library";
  if (header[0].e_ident[EI_CLASS] != ELFCLASS64) return "it was built for another kind of machine";
  const std::vector<Elf64_Phdr> segments = file.read<Elf64_Phdr>(header[0].e_phoff, header[0].e_phnum);
  const auto is_present = [&](const Elf64_Phdr& segment) { return file.has(segment.p_offset, segment.p_filesz); };
  if (segments.size() != header[0].e_phnum || !std::ranges::all_of(segments, is_present))
    return "the file is cut short";

  std::uint32_t version = 0;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_NOTE) version = std::max(version, abi_version_in(file, segment));
  }
  if (version == 0) return "it is not an ilk module, as it has no ILK_MODULE";
  if (version <= ILK_ABI_VERSION) return std::nullopt;
  return "it has ABI version " + std::to_string(version) + ", and this ilk reads up to version " +
         std::to_string(ILK_ABI_VERSION) + "; upgrade ilk, or build the module again";
}

std::string loader_error() {
  const char* text = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
  std::string message = text ? text : "the loader gave no reason";
  if (const std::size_t symbol = message.find(": _Z"); symbol != std::string::npos) {
    message.replace(symbol + 2, std::string::npos, demangle(&message[symbol + 2]));
  }
  return message;
}

}  // namespace

Result<std::span<const IlkModulePart>> open_module(const std::string& path) {
  if (std::optional<std::string> fault = find_fault(path)) return Error(ErrorKind::bad_module, std::move(*fault));
  // Given a relative path, dlopen would search the library path, or give what that path meant in another folder.
  const std::filesystem::path file = std::filesystem::absolute(path);
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  void* entry = library ? dlsym(library, ILK_MODULE_ENTRY_NAME) : nullptr;
  if (!entry) return Error(ErrorKind::bad_module, loader_error());
  std::size_t count = 0;
  const IlkModulePart* first = reinterpret_cast<IlkModuleEntry>(entry)(&count);
  if (count == 0) return Error(ErrorKind::bad_module, "it has no ILK_MODULE");
  return std::span(first, count);
}

}  // namespace ilk::detail
