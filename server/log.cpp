#include "server/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace idlens::server {
namespace {

spdlog::logger& logger() {
  static const std::shared_ptr<spdlog::logger> instance = [] {
    auto created = spdlog::stderr_logger_mt("idlens");
    created->set_pattern("%Y-%m-%dT%T.%eZ %l %v", spdlog::pattern_time_type::utc);
    return created;
  }();
  return *instance;
}

thread_local std::string_view trace_ids;

bool is_hex(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_id(std::string_view text) {
  return is_hex(text) && text.find_first_not_of('0') != std::string_view::npos;
}

/// version-trace-parent-flags. A later version may add parts.
std::string ids_of(std::string_view header) {
  constexpr std::size_t kLength = 55;
  if (header.size() < kLength || header[2] != '-' || header[35] != '-' || header[52] != '-') return "";
  const std::string_view version = header.substr(0, 2);
  const std::string_view trace = header.substr(3, 32);
  const std::string_view parent = header.substr(36, 16);
  const bool ends_well = header.size() == kLength || (version != "00" && header[kLength] == '-');
  const bool is_valid = ends_well && is_hex(version) && version != "ff" && is_id(trace) && is_id(parent) &&
                        is_hex(header.substr(53, 2));
  return is_valid ? fmt::format(" trace_id={} parent_id={}", trace, parent) : "";
}

}  // namespace

void log_info(std::string_view message) { logger().info("{}{}", message, trace_ids); }

void log_error(std::string_view message) { logger().error("{}{}", message, trace_ids); }

TraceScope::TraceScope(std::string_view traceparent) : ids_(ids_of(traceparent)) { trace_ids = ids_; }

TraceScope::~TraceScope() { trace_ids = {}; }

}  // namespace idlens::server
