// One image, or one of each side, to one result: the step that every interface shares.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "ocr/face.h"
#include "server/failure.h"
#include "server/json.h"

namespace idlens::server {

/// An image file: fetched for the scan, or borrowed from a request that holds it already.
using ImageBytes = std::variant<std::string, std::string_view>;

Outcome<ImageBytes> owned(Outcome<std::string> fetched);
std::string_view view_of(const ImageBytes& file);

/// Fetches an image file's bytes. It is called only when a worker is free, so that a waiting scan
/// holds no image in memory.
using ImageSource = std::function<Outcome<ImageBytes>()>;

struct ScanRequest {
  ImageSource front;
  ImageSource back;  ///< Empty when there is one image.
  ocr::Mode mode = ocr::Mode::kFull;
  std::optional<std::string> expect_country;  ///< A state's three-letter code, in either case.
  bool return_portrait = false;
  bool return_document_crop = false;
};

/// Runs on the calling thread, and stores nothing.
Outcome<OrderedJson> scan_image(const ScanRequest& request, std::chrono::sys_seconds now);

}  // namespace idlens::server
