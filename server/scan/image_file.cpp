#include "server/scan/image_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "ocr/image_error.h"

namespace idlens::server {
namespace {

Failure system_failure() {
  return {Failure::Code::kFileUnavailable,
          "The file cannot be read: " + std::generic_category().message(errno) + "."};
}

}  // namespace

Failure file_too_large() {
  return {Failure::Code::kTooLarge,
          "The file is too large: the limit is " + std::to_string(ocr::kMaxImageBytes >> 20) + " MiB."};
}

Outcome<std::string> read_image_file(const storage::FileDescriptor& file) {
  struct stat status {};
  if (::fstat(file.get(), &status) != 0) return system_failure();
  if (!S_ISREG(status.st_mode))
    return Failure{Failure::Code::kFileUnavailable, "This is not a regular file."};
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > ocr::kMaxImageBytes) return file_too_large();

  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = ::read(file.get(), bytes.data() + filled, size - filled);
    if (count < 0) return system_failure();
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

Outcome<std::string> read_image_file(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const storage::FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) return system_failure();
  return read_image_file(file);
}

}  // namespace idlens::server
