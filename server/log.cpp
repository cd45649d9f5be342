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

}  // namespace

void log_info(std::string_view message) { logger().info(message); }

void log_error(std::string_view message) { logger().error(message); }

}  // namespace idlens::server
