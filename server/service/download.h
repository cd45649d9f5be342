// The fence around image_url.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "server/failure.h"
#include "server/service/public_address.h"

namespace idlens::server {

struct DownloadRules {
  /// Asked about the very address of each connection, so neither a redirect nor a name that changes its
  /// address gets round it. Null is no fence.
  std::function<bool(const sockaddr&)> may_connect = is_public_address;
  std::chrono::milliseconds time = std::chrono::seconds(15);
  std::string trusted_certificates{};  ///< A file, in place of the system's.
  std::function<bool()> is_cancelled{};
  bool may_start_with_http = false;
};

/// https only, with at most three redirects and no proxy. The size limit is that of an image file.
Outcome<std::string> download(const std::string& url, const DownloadRules& rules);

}  // namespace idlens::server
