#pragma once

#include <fmt/chrono.h>

#include <chrono>
#include <string>

namespace idlens::server {

inline std::string iso_time(std::chrono::sys_seconds time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

}  // namespace idlens::server
