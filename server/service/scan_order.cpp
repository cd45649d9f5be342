#include "server/service/scan_order.h"

#include <nlohmann/json.hpp>

#include "server/base64.h"
#include "server/service/download.h"
#include "server/service/service.h"

namespace idlens::server {
namespace {

using std::chrono::hours;
using Way = ImageInput::Way;

constexpr hours kDefaultRetain{24};
constexpr std::chrono::seconds kFetchQueueTime{10};

Failure cancelled() { return {Failure::Code::kCancelled, "The call was cancelled."}; }

Failure busy() {
  return {Failure::Code::kUnavailable, "The server is busy: too many files are being fetched."};
}

/// To an idempotency key. An upload is gone after its first use, and so may a URL be.
bool is_known_by_name(const ImageInput& image) { return image.way == Way::kUpload || image.way == Way::kUrl; }

}  // namespace

OrderedJson idempotency_key_schema() {
  return {{"type", "string"},
          {"minLength", 1},
          {"maxLength", kLongestIdempotencyKey},
          {"description", "A repeat with this key returns the first result"}};
}

OrderedJson ScanOrders::option_schemas() const {
  OrderedJson options = OrderedJson::parse(R"({
    "mode": {
      "type": "string",
      "enum": ["full", "mrz"],
      "default": "full",
      "description": "mrz reads the machine readable zone alone, and is faster"
    },
    "expect_country": {
      "type": "string",
      "minLength": 3,
      "maxLength": 3,
      "description": "The issuing state to check for, such as DEU"
    },
    "return_portrait": {"type": "boolean", "default": false, "description": "Adds the holder's photo"},
    "return_document_crop": {"type": "boolean", "default": false, "description": "Adds the document, cut out"},
    "retain_hours": {
      "type": "integer",
      "minimum": 0,
      "description": "How long get_scan can fetch the result; 0 stores nothing"
    },
    "reference": {"type": "string", "maxLength": 128, "description": "Your own label, returned in meta"}
  })");
  options["retain_hours"]["maximum"] = max_retain_.count();
  options["retain_hours"]["default"] = std::min(kDefaultRetain, max_retain_).count();
  return options;
}

ScanOrder ScanOrders::order(const Caller& caller, std::vector<ImageInput> images, const Json& options) const {
  const auto text = [&](const char* name) {
    return options.contains(name) ? std::optional(options[name].get<std::string>()) : std::nullopt;
  };
  return {.caller = caller,
          .images = std::move(images),
          .request = {.mode = text("mode") == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull,
                      .expect_country = text("expect_country"),
                      .return_portrait = options.value("return_portrait", false),
                      .return_document_crop = options.value("return_document_crop", false)},
          .lifetime = hours(options.value("retain_hours", std::min(kDefaultRetain, max_retain_).count())),
          .reference = text("reference")};
}

Outcome<ImageBytes> ScanOrders::load(const ImageInput& image, const ScanOrder& order) const {
  if (image.way == Way::kBytes) return ImageBytes(image.text);
  if (image.way == Way::kPath) return owned(service_.roots.read(std::string(image.text)));
  if (image.way == Way::kUpload) return owned(service_.uploads.read(order.caller, image.text));
  if (image.way == Way::kUrl)
    return owned(download(std::string(image.text), {.is_cancelled = order.is_cancelled}));
  if (auto bytes = decode_base64_leniently(image.text)) return ImageBytes(std::move(*bytes));
  return Failure{
      Failure::Code::kInvalidRequest,
      image.argument + " is not valid base64: it is cut short, or has a character that base64 lacks."};
}

storage::Replay ScanOrders::replay_of(const ScanOrder& order,
                                      const std::array<std::string, 2>& digests) const {
  // Stores hold digests of this text, so its form must stay.
  Json request =
      Json::array({order.request.mode == ocr::Mode::kZone, order.request.expect_country.value_or(""),
                   order.lifetime.count(), order.reference.value_or("")});
  for (std::size_t index = 0; index < order.images.size(); ++index) {
    const ImageInput& image = order.images[index];
    request.push_back(is_known_by_name(image) ? Json(image.text) : Json::array({digests.at(index)}));
  }
  return service_.scans.replay_of(order.caller, order.idempotency_key.value(),
                                  request.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::optional<Outcome<OrderedJson>> ScanOrders::find_earlier(const ScanOrder& order) {
  // A repeat takes no turn of the rate limit, so nothing is loaded unless this may be one.
  if (!order.idempotency_key || service_.scans.is_key_free(order.caller, *order.idempotency_key))
    return std::nullopt;
  std::array<std::string, 2> digests;
  for (std::size_t index = 0; index < order.images.size(); ++index) {
    const ImageInput& image = order.images[index];
    if (is_known_by_name(image)) continue;
    const Places::Place place =
        image.way == Way::kPath ? fetches_.take(order.caller.owner, 1, kFetchQueueTime) : nullptr;
    if (image.way == Way::kPath && !place) return busy();
    const Outcome<ImageBytes> file = load(image, order);
    if (const auto* failure = std::get_if<Failure>(&file)) return *failure;
    digests.at(index) = service_.scans.digest(view_of(std::get<ImageBytes>(file)));
  }
  Outcome<OrderedJson> earlier = service_.scans.get_replay(order.caller, replay_of(order, digests));
  const auto* failure = std::get_if<Failure>(&earlier);
  if (failure != nullptr && failure->code == Failure::Code::kNotFound) return std::nullopt;
  return earlier;
}

Outcome<OrderedJson> ScanOrders::read(ScanOrder& order) {
  if (const auto failure = service_.allowance.admit(order.caller)) return *failure;
  order.on_admitted();
  Places::Place place;
  std::array<std::optional<Outcome<ImageBytes>>, 2> downloaded;
  std::array<std::string, 2> digests;
  ScanRequest request = order.request;
  for (int index = 0; index < std::ssize(order.images); ++index) {
    // Here rather than on a worker, which a slow server would keep from reading.
    if (order.images[index].way == Way::kUrl) {
      if (!place) place = fetches_.take(order.caller.owner, 1, kFetchQueueTime);
      if (!place) return busy();
      downloaded.at(index) = load(order.images[index], order);
    }
    (index == 0 ? request.front : request.back) = [&, index]() -> Outcome<ImageBytes> {
      if (order.is_cancelled()) return cancelled();
      order.on_reading(index);
      const ImageInput& image = order.images[index];
      auto& fetched = downloaded.at(index);
      Outcome<ImageBytes> file = fetched ? std::move(*fetched) : load(image, order);
      const auto* bytes = std::get_if<ImageBytes>(&file);
      if (bytes != nullptr && order.idempotency_key && !is_known_by_name(image))
        digests.at(index) = service_.scans.digest(view_of(*bytes));
      return file;
    };
  }
  Outcome<OrderedJson> outcome = service_.readers.read(order.caller, request);
  if (order.is_cancelled()) return cancelled();
  if (order.idempotency_key) order.replay = replay_of(order, digests);
  auto* result = std::get_if<OrderedJson>(&outcome);
  if (result != nullptr && order.reference) (*result)["meta"]["reference"] = *order.reference;
  return outcome;
}

Outcome<OrderedJson> ScanOrders::finish(const ScanOrder& order, OrderedJson result) {
  std::vector<std::string_view> uploads;
  for (const ImageInput& image : order.images) {
    if (image.way == Way::kUpload) uploads.push_back(image.text);
  }
  return service_.scans.keep(order.caller, std::move(result), order.lifetime, order.replay,
                             std::move(uploads));
}

}  // namespace idlens::server
