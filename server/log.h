// The server's log, on standard error. Never pass it document data, a scan id or text from a request.
#pragma once

#include <string>
#include <string_view>

namespace idlens::server {

void log_info(std::string_view message);
void log_error(std::string_view message);

/// While it lives, this thread's log lines end with the ids of a W3C traceparent. A malformed one is ignored.
class TraceScope {
 public:
  explicit TraceScope(std::string_view traceparent);
  TraceScope(const TraceScope&) = delete;
  TraceScope& operator=(const TraceScope&) = delete;
  ~TraceScope();

  [[nodiscard]] bool is_valid() const { return !ids_.empty(); }

 private:
  std::string ids_;
};

}  // namespace idlens::server
