// A remote caller's scan, from its images and options to a stored result. MCP and REST share these steps.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "server/caller.h"
#include "server/places.h"
#include "server/scan/scan_image.h"
#include "storage/scan_store.h"

namespace idlens::server {

struct Service;

inline constexpr std::size_t kLongestIdempotencyKey = 255;

OrderedJson idempotency_key_schema();

/// An image as a caller names it. The text is borrowed.
struct ImageInput {
  enum class Way : std::uint8_t { kPath, kUpload, kUrl, kBase64, kBytes };
  Way way;
  std::string_view text;
  std::string argument;  ///< What the caller called it.
};

struct ScanOrder {
  const Caller& caller;
  std::vector<ImageInput> images;  ///< The front, and perhaps the back.
  ScanRequest request;             ///< Without its images.
  std::chrono::hours lifetime;
  std::optional<std::string> reference;
  storage::Replay replay{};
  std::function<void()> on_admitted = [] {};
  std::function<void(int image)> on_reading = [](int) {};
  std::function<bool()> is_cancelled = [] { return false; };
};

/// Any thread may call any method.
class ScanOrders {
 public:
  ScanOrders(Service& service, std::chrono::hours max_retain) : service_(service), max_retain_(max_retain) {}

  /// The JSON Schema of each option, by name.
  [[nodiscard]] OrderedJson option_schemas() const;
  /// `options` must fit those schemas.
  [[nodiscard]] ScanOrder order(const Caller& caller, std::vector<ImageInput> images,
                                const Json& options) const;

  /// Binds the order to the key, and gives the result of an earlier order with that key, or its conflict.
  std::optional<Outcome<OrderedJson>> find_earlier(ScanOrder& order, std::string_view idempotency_key);
  /// Takes a turn of the caller's rate limit. Stores nothing, and uses up no upload.
  Outcome<OrderedJson> read(const ScanOrder& order);
  /// Uses up the order's uploads, charges its caller, and stores its result.
  Outcome<OrderedJson> finish(const ScanOrder& order, OrderedJson result);

 private:
  [[nodiscard]] Outcome<std::string> load(const ImageInput& image, const ScanOrder& order) const;

  Service& service_;
  std::chrono::hours max_retain_;
  /// Orders with a download. Each holds its files in memory while it waits for a worker.
  Places downloads_{{.each = 4, .all = 8}};
};

}  // namespace idlens::server
