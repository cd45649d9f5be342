#include "ocr/decode/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <utility>

namespace idlens::ocr {
namespace {

using Ending = ChildResult::Ending;
using std::chrono::steady_clock;

/// A program fills about 10 MB in this time.
constexpr std::chrono::milliseconds kWatchInterval{5};

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

std::chrono::microseconds duration_of(timeval time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

/// A process whose standard input and output are one socket: unlike a pipe, it can be written without
/// raising SIGPIPE. It is killed unless it has been waited for.
class Child {
 public:
  Child() { check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets_.data()) == 0); }
  ~Child() {
    if (id_ > 0) stop(Ending::kStopped);
    for (const int socket : sockets_) {
      if (socket >= 0) ::close(socket);
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// False when there is no such program.
  bool start(std::vector<std::string> command) {
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_adddup2(&files, sockets_[1], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, sockets_[1], STDOUT_FILENO);
    // Its complaints may quote the document.
    ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // In a group of its own, so that Ctrl-C lets the server finish the scans in flight.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t none;
    ::sigemptyset(&none);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    char* no_environment = nullptr;
    const int error =
        ::posix_spawnp(&id_, arguments[0], &files, &attributes, arguments.data(), &no_environment);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    ::close(std::exchange(sockets_[1], -1));
    if (error == 0 || error == ENOENT || error == EACCES) return error == 0;
    throw std::system_error(error, std::generic_category());
  }

  /// A lower limit that it has inherited stays.
  void limit(decltype(RLIMIT_AS) resource, rlim_t most) const {
    rlimit inherited{};
    check(::getrlimit(resource, &inherited) == 0);
    const rlim_t lower = std::min(most, inherited.rlim_cur);
    const rlimit limits{lower, lower};
    check(::prlimit(id_, resource, &limits, nullptr) == 0);
  }

  [[nodiscard]] int socket() const { return sockets_[0]; }

  [[nodiscard]] std::size_t resident_bytes() const {
    std::size_t mapped = 0;
    std::size_t resident = 0;
    std::size_t shared = 0;
    std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> mapped >> resident >> shared;
    return (resident - shared) * ::getpagesize();
  }

  ChildResult wait(std::string output) {
    int status = 0;
    rusage usage{};
    while (::wait4(id_, &status, 0, &usage) < 0 && errno == EINTR) continue;
    id_ = 0;
    const Ending ending = WIFSIGNALED(status)        ? Ending::kStopped
                          : WEXITSTATUS(status) == 0 ? Ending::kSucceeded
                                                     : Ending::kFailed;
    return {ending, std::move(output), duration_of(usage.ru_utime) + duration_of(usage.ru_stime)};
  }

  ChildResult stop(Ending reason) {
    ::kill(id_, SIGKILL);
    return {reason, {}, wait({}).processor_time};
  }

 private:
  std::array<int, 2> sockets_{};
  pid_t id_ = 0;
};

/// Sends what the socket has room for, and gives the rest. A child that has stopped reading needs no more.
std::string_view send_some(int socket, std::string_view input) {
  const ssize_t sent = ::send(socket, input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent >= 0) return input.substr(sent);
  return errno == EAGAIN ? input : std::string_view();
}

}  // namespace

ChildResult run_child(std::vector<std::string> command, std::string_view input, const ChildLimits& limits) {
  const steady_clock::time_point deadline = steady_clock::now() + limits.time;
  Child child;
  if (!child.start(std::move(command))) return {Ending::kNotInstalled};
  // It has been given no input yet, so these are in time.
  child.limit(RLIMIT_AS, limits.memory_bytes);
  child.limit(RLIMIT_CPU, limits.processor_time.count());
  child.limit(RLIMIT_CORE, 0);

  std::string output;
  std::array<char, 1 << 16> block;
  steady_clock::time_point next_watch = steady_clock::now() + kWatchInterval;
  while (output.size() <= limits.output_bytes && steady_clock::now() < deadline) {
    if (!input.empty()) input = send_some(child.socket(), input);
    if (input.empty()) ::shutdown(child.socket(), SHUT_WR);
    pollfd events{child.socket(), static_cast<short>(input.empty() ? POLLIN : POLLIN | POLLOUT)};
    ::poll(&events, 1, kWatchInterval.count());
    if (steady_clock::now() >= next_watch) {
      if (child.resident_bytes() > limits.resident_bytes) return child.stop(Ending::kOutgrown);
      next_watch = steady_clock::now() + kWatchInterval;
    }

    const ssize_t count = ::recv(child.socket(), block.data(), block.size(), MSG_DONTWAIT);
    if (count > 0) {
      output.append(block.data(), count);
    } else if (count == 0 || errno != EAGAIN) {
      return child.wait(std::move(output));
    }
  }
  return child.stop(Ending::kStopped);
}

}  // namespace idlens::ocr
