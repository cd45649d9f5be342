#include "server/cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

namespace idlens::server {

bool is_watched() { return ::isatty(STDERR_FILENO) != 0; }

void ProgressBar::show(std::size_t done) const {
  if (!is_shown_) return;
  constexpr std::size_t kWidth = 20;
  std::string line = fmt::format("[{:.<{}}] {}/{} {}", std::string(kWidth * done / total_, '#'), kWidth, done,
                                 total_, unit_);
  if (done > 0) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    const auto seconds = std::lround(std::ceil(spent.count() / done * (total_ - done)));
    line += fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
  }
  std::cerr << line;
}

void ProgressBar::erase() const {
  if (is_shown_) std::cerr << "\r\x1B[K";
}

}  // namespace idlens::server
