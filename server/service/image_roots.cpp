#include "server/service/image_roots.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "server/http/url.h"
#include "server/scan/image_file.h"

namespace idlens::server {
namespace {

namespace fs = std::filesystem;
using storage::FileDescriptor;

constexpr int kOpenAttempts = 16;

/// The kernel refuses every step out of the folder while it opens the file, so there is no moment between a
/// check and the open at which a link could be swapped in.
FileDescriptor open_beneath(const FileDescriptor& folder, const fs::path& path, int flags) {
  open_how how{};
  how.flags = flags | O_CLOEXEC;
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
  // A rename anywhere on the machine makes the kernel give up on a path with ".." in it.
  for (int tries_left = kOpenAttempts;;) {
    FileDescriptor file(
        static_cast<int>(::syscall(SYS_openat2, folder.get(), path.c_str(), &how, sizeof how)));
    if (file || errno != EAGAIN || --tries_left == 0) return file;
  }
}

/// A name as it is, with its accents composed as a keyboard types them, and decomposed as macOS saves them.
std::vector<fs::path> spellings_of(const fs::path& name) {
  std::vector<fs::path> spellings{name};
  for (const auto normalise : {utf8proc_NFC, utf8proc_NFD}) {
    // Null for a name that is not UTF-8.
    const std::unique_ptr<char, void (*)(void*)> text(
        reinterpret_cast<char*>(normalise(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str()))),
        std::free);
    if (text && name != text.get()) spellings.emplace_back(text.get());
  }
  return spellings;
}

/// The way from `root` to an absolute path, which may spell the root's accents otherwise.
fs::path way_from(const fs::path& root, const fs::path& path) {
  fs::path respelled;
  auto root_name = root.begin();
  for (const fs::path& name : path) {
    const bool is_roots = root_name != root.end() && std::ranges::count(spellings_of(name), *root_name) > 0;
    respelled /= is_roots ? *root_name : name;
    root_name = is_roots ? std::next(root_name) : root.end();
  }
  return respelled.lexically_relative(root);
}

/// Each name of the path in the first of its spellings that is there.
FileDescriptor open_in_any_spelling(const FileDescriptor& folder, const fs::path& path) {
  fs::path found;
  for (const fs::path& name : path) {
    const std::vector<fs::path> spellings = spellings_of(name);
    const auto there = std::ranges::find_if(spellings, [&](const fs::path& each) {
      return spellings.size() == 1 || open_beneath(folder, found / each, O_PATH);
    });
    if (there == spellings.end()) return FileDescriptor(-1);
    found /= *there;
  }
  // O_NONBLOCK keeps a named pipe from waiting.
  return open_beneath(folder, found, O_RDONLY | O_NONBLOCK | O_NOCTTY);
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
    if (!folder || !open_beneath(folder, ".", O_RDONLY)) {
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
            open_in_any_spelling(root.folder, wanted.is_absolute() ? way_from(*base, wanted) : wanted);
        if (file) return read_image_file(file);
      }
    }
  }
  return Failure{Failure::Code::kFileUnavailable,
                 "image_path names no readable file inside the image roots: " + describe() + "."};
}

}  // namespace idlens::server
