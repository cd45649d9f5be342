// The commands of the idlens program. Each returns its exit status.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace idlens::server {

struct ScanCommand {
  std::vector<std::filesystem::path> paths;
  bool json = false;
  unsigned jobs = 1;
};

struct ParseCommand {
  bool json = false;
  std::optional<std::chrono::year_month_day> today;
};

int run(const ScanCommand& command);
int run(const ParseCommand& command);

}  // namespace idlens::server
