#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "ocr/face.h"

namespace idlens::server {

/// The day, in UTC, against which centuries, ages and expiry are judged.
inline std::chrono::year_month_day day_of(std::chrono::sys_seconds time) {
  return std::chrono::floor<std::chrono::days>(time);
}

/// What a result depends on, besides what was read.
struct ScanContext {
  std::chrono::sys_seconds created_at;
  std::chrono::duration<double, std::milli> time_taken{};
  ocr::Mode mode = ocr::Mode::kFull;
  bool has_back = false;
  std::optional<std::string> expect_country;

  [[nodiscard]] std::chrono::year_month_day today() const { return day_of(created_at); }
};

}  // namespace idlens::server
