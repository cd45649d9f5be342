// A remote caller's scan, from its images and options to a stored result. MCP and REST share these steps.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <semaphore>
#include <string_view>
#include <vector>

#include "server/scan/image_roots.h"
#include "server/scan/scan_service.h"

namespace idlens::server {

/// An image as a caller names it. The text is borrowed.
struct ImageInput {
  enum class Way : std::uint8_t { kPath, kUpload, kUrl, kBase64 };
  Way way;
  std::string_view text;
  std::string argument;  ///< What the caller called it.
};

struct ScanOrder {
  std::vector<ImageInput> images;  ///< The front, and perhaps the back.
  ScanRequest request;             ///< Without its images.
  std::chrono::hours lifetime;
  std::optional<std::string> reference;
  storage::Replay replay{};
  std::function<void(int image)> on_reading = [](int) {};
  std::function<bool()> is_cancelled = [] { return false; };
};

/// Any thread may call any method. The service and the roots must outlive it.
class ScanOrders {
 public:
  ScanOrders(ScanService& service, const ImageRoots& roots, std::chrono::hours max_retain)
      : service_(service), roots_(roots), max_retain_(max_retain) {}

  /// The JSON Schema of each option, by name.
  [[nodiscard]] OrderedJson option_schemas() const;
  /// `options` must fit those schemas.
  [[nodiscard]] ScanOrder order(std::vector<ImageInput> images, const Json& options) const;

  /// Binds the order to the key, and gives the result of an earlier order with that key, or its conflict.
  std::optional<Outcome<OrderedJson>> find_earlier(ScanOrder& order, std::string_view idempotency_key);
  /// Stores nothing, and uses up no upload.
  Outcome<OrderedJson> read(const ScanOrder& order);
  /// Uses up the order's uploads, and stores its result.
  Outcome<OrderedJson> finish(const ScanOrder& order, OrderedJson result);

 private:
  [[nodiscard]] Outcome<std::string> load(const ImageInput& image, const ScanOrder& order) const;

  ScanService& service_;
  const ImageRoots& roots_;
  std::chrono::hours max_retain_;
  /// Orders with a download. Each holds its files in memory while it waits for a worker.
  std::counting_semaphore<> downloads_{4};
};

}  // namespace idlens::server
