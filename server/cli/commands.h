// The commands of the idlens program. Each returns its exit status.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "storage/store_location.h"

namespace idlens::server {

inline constexpr int kLongestRetainHours = 8760;

/// What `serve` and `stdio` have in common.
struct ServerOptions {
  storage::StoreLocation store;
  std::vector<std::filesystem::path> image_roots;
  unsigned workers = 1;
  int max_retain_hours = kLongestRetainHours;
  std::int64_t rate_limit = 0;
  std::int64_t monthly_quota = 0;
};

struct ServeCommand {
  std::string host = "127.0.0.1";
  int port = 8377;
  std::filesystem::path tls_cert;  ///< Empty for plain HTTP.
  std::filesystem::path tls_key;
  int decode_mib = 160;  ///< Enough for a phone's HEIC of 50 megapixels.
  std::string public_url;
  std::string oauth_issuer;
  std::string oauth_audience;
  std::string oauth_scope = "idlens";
  std::string metrics_key;
  ServerOptions options;
};

struct StdioCommand {
  ServerOptions options;
};

struct ScanCommand {
  std::vector<std::filesystem::path> paths;
  std::filesystem::path back;  ///< The other side of the one file in `paths`, or empty.
  bool json = false;
  bool csv = false;
  std::string mode = "full";
  std::optional<std::string> expect_country;
  unsigned jobs = 1;
};

struct ParseCommand {
  bool json = false;
  std::optional<std::chrono::year_month_day> today;
};

int run(const ServeCommand& command);
int run(const StdioCommand& command);
int run(const ScanCommand& command);
int run(const ParseCommand& command);

}  // namespace idlens::server
