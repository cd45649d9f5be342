#include "server/cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

namespace idlens::server {

ProgressBar::ProgressBar(std::size_t files) : files_(files), is_shown_(::isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::size_t done) const {
  if (!is_shown_) return;
  constexpr std::size_t kWidth = 20;
  std::string line =
      fmt::format("[{:.<{}}] {}/{} files", std::string(kWidth * done / files_, '#'), kWidth, done, files_);
  if (done > 0) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    const auto seconds = std::lround(std::ceil(spent.count() / done * (files_ - done)));
    line += fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
  }
  std::cerr << line;
}

void ProgressBar::erase() const {
  if (is_shown_) std::cerr << "\r\x1B[K";
}

void ProgressBar::finish(std::string_view summary) const {
  if (is_shown_ && files_ > 1) std::cerr << files_ << " files: " << summary << '\n';
}

}  // namespace idlens::server
