// The signing keys of an OAuth issuer, found through its metadata and kept for a while.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "server/failure.h"
#include "server/json.h"

namespace idlens::server {

/// Whether keys that come from this URL cannot be changed on their way: https, or http on loopback.
bool is_trusted_url(std::string_view url);

/// Any thread may use it.
class IssuerKeys {
 public:
  explicit IssuerKeys(std::string issuer) : issuer_(std::move(issuer)) {}

  /// The JWKs that have this `kid`, or all for null. An unknown one makes it ask the issuer again, but only
  /// every few seconds. Fails when the issuer has long been out of reach.
  Outcome<Json> find(const Json& key_id);

 private:
  struct KeySet;

  std::shared_ptr<const KeySet> latest();
  void refresh();

  const std::string issuer_;
  std::mutex latest_mutex_;
  std::shared_ptr<const KeySet> latest_;
  std::mutex refresh_mutex_;
  std::chrono::steady_clock::time_point next_attempt_;
};

}  // namespace idlens::server
