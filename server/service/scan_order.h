// A remote caller's scan, from its images and options to a stored result. MCP and REST share these steps.
#pragma once

#include <array>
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
  std::optional<std::string> idempotency_key{};
  storage::Replay replay{};  ///< The key, bound to the images once they have been read.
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

  /// The result of an earlier order with the same idempotency key, or its conflict.
  std::optional<Outcome<OrderedJson>> find_earlier(const ScanOrder& order);
  /// Takes a turn of the caller's rate limit, and sets the order's replay. Stores nothing, and uses up no
  /// upload.
  Outcome<OrderedJson> read(ScanOrder& order);
  /// Uses up the order's uploads, charges its caller, and stores its result.
  Outcome<OrderedJson> finish(const ScanOrder& order, OrderedJson result);

 private:
  [[nodiscard]] Outcome<ImageBytes> load(const ImageInput& image, const ScanOrder& order) const;
  /// `digests` are of the order's files, in their order.
  [[nodiscard]] storage::Replay replay_of(const ScanOrder& order,
                                          const std::array<std::string, 2>& digests) const;

  Service& service_;
  std::chrono::hours max_retain_;
  /// Orders that hold files in memory before they have a worker: downloads, and the paths of a repeat.
  Places fetches_{{.each = 4, .all = 8}};
};

}  // namespace idlens::server
