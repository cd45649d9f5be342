#include "storage/private_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int error, const fs::path& path) {
  throw std::system_error(error, std::generic_category(), path.string());
}

}  // namespace

FileDescriptor open_private_folder(const fs::path& folder) {
  if (!fs::exists(folder)) {
    const FileDescriptor parent = open_private_folder(fs::absolute(folder).parent_path());
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail(errno, folder);
    if (::fsync(parent.get()) != 0) fail(errno, folder);
  }
  FileDescriptor opened(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened) fail(errno, folder);
  return opened;
}

void create_private_file(const fs::path& file, std::string_view content) {
  const FileDescriptor folder = open_private_folder(fs::absolute(file).parent_path());
  std::string draft_path = file.string() + ".XXXXXX";
  const FileDescriptor draft(::mkostemp(draft_path.data(), O_CLOEXEC));
  if (!draft) fail(errno, file);

  errno = ENOSPC;  // What a short write means; it sets no error of its own.
  // Unlike rename, link never replaces the file of a process that got there first.
  const bool created = ::write(draft.get(), content.data(), content.size()) == std::ssize(content) &&
                       ::fsync(draft.get()) == 0 &&
                       (::link(draft_path.c_str(), file.c_str()) == 0 || errno == EEXIST);
  const int error = errno;
  ::unlink(draft_path.c_str());
  if (!created) fail(error, file);
  if (::fsync(folder.get()) != 0) fail(errno, file);
}

}  // namespace idlens::storage
