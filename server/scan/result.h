// The result that every interface gives. result_schema.h describes its shape.
#pragma once

#include <chrono>

#include "mrz/parse_text.h"
#include "ocr/face.h"
#include "server/json.h"

namespace idlens::server {

/// When a result was made, and how long that took.
struct Timing {
  std::chrono::sys_seconds created_at;
  std::chrono::duration<double, std::milli> total{};
};

/// The day, in UTC, against which centuries, ages and expiry are judged.
inline std::chrono::year_month_day day_of(std::chrono::sys_seconds time) {
  return std::chrono::floor<std::chrono::days>(time);
}

OrderedJson result_of(const ocr::Face& face, const Timing& timing);
OrderedJson result_of(const mrz::ParsedText& text, const Timing& timing);

/// Fills in the keys that only a stored result has.
void mark_stored(OrderedJson& result, std::string_view scan_id, std::chrono::sys_seconds expires_at);

}  // namespace idlens::server
