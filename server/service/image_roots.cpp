#include "server/service/image_roots.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <system_error>

#include "server/http/url.h"
#include "server/scan/image_file.h"

namespace idlens::server {
namespace {

namespace fs = std::filesystem;
using storage::FileDescriptor;

/// The kernel refuses every step out of the folder while it opens the file, so there is no moment between a
/// check and the open at which a link could be swapped in. O_NONBLOCK keeps a named pipe from waiting.
FileDescriptor open_beneath(const FileDescriptor& folder, const fs::path& path) {
  open_how how{};
  how.flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
  return FileDescriptor(
      static_cast<int>(::syscall(SYS_openat2, folder.get(), path.c_str(), &how, sizeof how)));
}

/// No shell stands between a client's configuration, or a chat, and us.
fs::path expanded(const std::string& path) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && path.starts_with("~/")) return home + path.substr(1);
  return http::path_of_file_url(path).value_or(path);
}

}  // namespace

Outcome<ImageRoots> ImageRoots::open(const std::vector<fs::path>& folders) {
  ImageRoots roots;
  for (const fs::path& given : folders) {
    const fs::path path = expanded(given);
    FileDescriptor folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!folder || !open_beneath(folder, ".")) {
      const std::string cause = errno == ENOSYS ? "this system lacks openat2, which came with Linux 5.6"
                                                : std::generic_category().message(errno);
      return Failure{Failure::Code::kFileUnavailable,
                     "The image root " + path.string() + " cannot be used: " + cause + "."};
    }
    roots.roots_.push_back({fs::absolute(path).lexically_normal(), fs::canonical(path), std::move(folder)});
  }
  return roots;
}

std::string ImageRoots::describe() const {
  std::string text;
  for (const Root& root : roots_) text += (text.empty() ? "" : ", ") + root.real.string();
  return text;
}

Outcome<std::string> ImageRoots::read(const std::string& path) const {
  if (path.size() < PATH_MAX && path.find('\0') == std::string::npos) {
    const fs::path wanted = expanded(path);
    for (const Root& root : roots_) {
      for (const fs::path* base : {&root.real, &root.given}) {
        const FileDescriptor file =
            open_beneath(root.folder, wanted.is_absolute() ? wanted.lexically_relative(*base) : wanted);
        if (file) return read_image_file(file);
      }
    }
  }
  return Failure{Failure::Code::kFileUnavailable,
                 "image_path names no readable file inside the image roots: " + describe() + "."};
}

}  // namespace idlens::server
