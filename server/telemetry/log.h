// The server's log: a JSON object a line, on standard error. Never pass it document data or text from a
// request.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <variant>

namespace idlens::server {

using LogFields =
    std::initializer_list<std::pair<std::string_view, std::variant<std::string_view, std::int64_t, double>>>;

/// A line has been written when the call returns. It names the request that this thread is serving.
void log_info(std::string_view event, LogFields fields = {});
void log_error(std::string_view event, std::string_view message);

/// From here to end_request(), this thread serves a new request, with ids of its own.
void begin_request();
/// Takes up the ids that the client or a proxy gave. A malformed one is ignored.
void adopt_request_id(std::string_view id);
void adopt_traceparent(std::string_view traceparent);
/// Adds to this request's later lines.
void describe_request(LogFields fields);
std::string_view request_id();
std::chrono::duration<double> request_age();
/// Writes the request's own line.
void end_request(LogFields fields = {});

}  // namespace idlens::server
