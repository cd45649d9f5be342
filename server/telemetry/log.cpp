#include "server/telemetry/log.h"

#include <poll.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>

#include "server/json.h"
#include "storage/key.h"

namespace idlens::server {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger created("idlens", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    created.set_pattern(R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l"%v})", spdlog::pattern_time_type::utc);
    return created;
  }();
  return instance;
}

/// A parent that never reads our standard error would otherwise stop every request once its pipe is full. So
/// a slow reader is waited for, but one that has stopped loses lines, and is later told how many.
void write_line(spdlog::level::level_enum level, const std::string& members) {
  constexpr int kPatienceMs = 1000;
  static std::mutex mutex;
  static std::int64_t lost = 0;
  const std::lock_guard lock(mutex);
  pollfd output{STDERR_FILENO, POLLOUT, 0};
  if (::poll(&output, 1, lost > 0 ? 0 : kPatienceMs) == 0) {
    ++lost;
    return;
  }
  if (lost > 0) logger().error(R"(,"event":"log_gap","lines":{})", std::exchange(lost, 0));
  logger().log(level, members);
}

struct RequestContext {
  std::string id;
  std::string trace_id;
  std::string parent_id;
  std::string members;
  std::chrono::steady_clock::time_point start;
};

thread_local RequestContext request;

/// Each with a comma before it.
std::string members_of(LogFields fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    const OrderedJson json = std::visit([](auto each) { return OrderedJson(each); }, value);
    fmt::format_to(std::back_inserter(text), R"(,"{}":{})", name, to_text(json));
  }
  return text;
}

void write(spdlog::level::level_enum level, std::string_view event, LogFields fields) {
  std::string ids;
  if (!request.id.empty())
    ids = fmt::format(R"(,"request_id":"{}","trace_id":"{}")", request.id, request.trace_id);
  if (!request.parent_id.empty()) ids += fmt::format(R"(,"parent_id":"{}")", request.parent_id);
  write_line(level, fmt::format(R"(,"event":"{}"{}{}{})", event, ids, request.members, members_of(fields)));
}

bool is_hex(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_trace_id(std::string_view text) {
  return is_hex(text) && text.find_first_not_of('0') != std::string_view::npos;
}

}  // namespace

void log_info(std::string_view event, LogFields fields) { write(spdlog::level::info, event, fields); }

void log_error(std::string_view event, std::string_view message) {
  write(spdlog::level::err, event, {{"message", message}});
}

void begin_request() {
  request = {.id = storage::random_id(), .start = std::chrono::steady_clock::now()};
  request.trace_id = request.id;
}

void adopt_request_id(std::string_view id) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) != 0 || each == '-' || each == '_';
  };
  if (!id.empty() && id.size() <= 64 && std::ranges::all_of(id, is_plain)) request.id = id;
}

// W3C Trace Context: version-trace-parent-flags. A later version may add parts.
void adopt_traceparent(std::string_view traceparent) {
  constexpr std::size_t kLength = 55;
  if (traceparent.size() < kLength || traceparent[2] != '-' || traceparent[35] != '-' ||
      traceparent[52] != '-')
    return;
  const std::string_view version = traceparent.substr(0, 2);
  const std::string_view trace = traceparent.substr(3, 32);
  const std::string_view parent = traceparent.substr(36, 16);
  const bool ends_well = traceparent.size() == kLength || (version != "00" && traceparent[kLength] == '-');
  if (ends_well && is_hex(version) && version != "ff" && is_trace_id(trace) && is_trace_id(parent) &&
      is_hex(traceparent.substr(53, 2))) {
    request.trace_id = trace;
    request.parent_id = parent;
  }
}

void describe_request(LogFields fields) {
  // The calls of a batch are one request, and a JSON object has each name once.
  for (const auto& field : fields) {
    if (!request.id.empty() &&
        request.members.find(fmt::format(R"(,"{}":)", field.first)) == std::string::npos)
      request.members += members_of({field});
  }
}

std::string_view request_id() { return request.id; }

std::chrono::duration<double> request_age() { return std::chrono::steady_clock::now() - request.start; }

void end_request(LogFields fields) {
  describe_request({{"duration_ms", std::round(request_age().count() * 1e5) / 100}});
  log_info("request", fields);
  request = {};
}

}  // namespace idlens::server
