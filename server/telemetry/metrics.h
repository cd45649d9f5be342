// What the process counts for Prometheus. Labels come from fixed sets of our own words, never from a request
// or a document. Any thread may call any function.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace idlens::server::metrics {

using Seconds = std::chrono::duration<double>;

/// `route` is a path as the route table spells it.
void count_request(std::string_view method, std::string_view route, int status, Seconds time);
void count_tool_call(std::string_view tool, std::string_view outcome);
void count_scan(std::string_view mode, std::string_view status, std::string_view mrz_status, Seconds waited,
                Seconds time);
void count_store_fault();
void count_expired(int scans);

/// What is looked at only when Prometheus asks.
struct Levels {
  bool is_ready;
  std::size_t workers;
  std::size_t scans_waiting;
  std::size_t connections;
};

/// In the text format, version 0.0.4.
std::string exposition(const Levels& levels);

}  // namespace idlens::server::metrics
