#include "server/scan/scan_image.h"

#include <nlohmann/json.hpp>
#include <typeinfo>

#include "ocr/read_image.h"
#include "server/scan/result.h"

namespace idlens::server {
namespace {

Failure::Code failure_code(ocr::ImageError::Code code) {
  switch (code) {
    case ocr::ImageError::Code::kTooManyBytes:
    case ocr::ImageError::Code::kTooManyPixels:
      return Failure::Code::kTooLarge;
    case ocr::ImageError::Code::kUnknownFormat:
      return Failure::Code::kUnsupportedFormat;
    case ocr::ImageError::Code::kEmpty:
    case ocr::ImageError::Code::kDamaged:
      break;
  }
  return Failure::Code::kDamagedImage;
}

Outcome<OrderedJson> fetch_and_read(const ScanRequest& request, std::chrono::sys_seconds now) {
  const auto start = std::chrono::steady_clock::now();
  const Outcome<std::string> file = request.front();
  if (const auto* failure = std::get_if<Failure>(&file)) return *failure;

  const auto& bytes = std::get<std::string>(file);
  const auto reading = ocr::read_image({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                                       {day_of(now), request.mode});
  if (const auto* error = std::get_if<ocr::ImageError>(&reading)) {
    return Failure{failure_code(error->code), error->message};
  }
  return result_of(std::get<std::vector<ocr::Face>>(reading).front(),
                   {now, std::chrono::steady_clock::now() - start});
}

}  // namespace

Outcome<OrderedJson> scan_image(const ScanRequest& request, std::chrono::sys_seconds now) {
  try {
    return fetch_and_read(request, now);
  } catch (const std::exception& error) {
    // One image must not end a whole folder. The type alone is told: the message may quote the document.
    return Failure{Failure::Code::kInternalFault,
                   std::string("idlens failed on this image (") + typeid(error).name() + ")."};
  }
}

}  // namespace idlens::server
