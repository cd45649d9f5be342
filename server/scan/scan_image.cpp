#include "server/scan/scan_image.h"

#include <nlohmann/json.hpp>
#include <typeinfo>

#include "mrz/states.h"
#include "mrz/transliteration.h"
#include "ocr/read_image.h"
#include "server/scan/advice.h"
#include "server/scan/result.h"

namespace idlens::server {
namespace {

Failure::Code failure_code(ocr::ImageError::Code code) {
  switch (code) {
    case ocr::ImageError::Code::kTooManyBytes:
    case ocr::ImageError::Code::kTooManyPixels:
    case ocr::ImageError::Code::kTooManyPages:
    case ocr::ImageError::Code::kTooComplex:
      return Failure::Code::kTooLarge;
    case ocr::ImageError::Code::kUnknownFormat:
    case ocr::ImageError::Code::kLocked:
    case ocr::ImageError::Code::kNoPdfTools:
      return Failure::Code::kUnsupportedFormat;
    case ocr::ImageError::Code::kEmpty:
    case ocr::ImageError::Code::kDamaged:
      break;
  }
  return Failure::Code::kDamagedImage;
}

/// The file is let go on return, so that a scan holds one image at a time.
std::optional<Failure> add_faces(const ImageSource& source, Image image, const ocr::ReadOptions& options,
                                 std::vector<FoundFace>& faces) {
  const Outcome<ImageBytes> file = source();
  if (const auto* failure = std::get_if<Failure>(&file)) return *failure;

  const std::string_view bytes = view_of(std::get<ImageBytes>(file));
  auto read = ocr::read_image({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, options);
  if (const auto* error = std::get_if<ocr::ImageError>(&read)) {
    return Failure{failure_code(error->code), error->message};
  }
  for (ocr::Face& face : std::get<std::vector<ocr::Face>>(read)) faces.push_back({std::move(face), image});
  return std::nullopt;
}

Outcome<OrderedJson> fetch_and_read(const ScanRequest& request, std::chrono::sys_seconds now) {
  const auto start = std::chrono::steady_clock::now();
  ScanContext context{.created_at = now, .mode = request.mode, .has_back = request.back != nullptr};
  if (request.expect_country) {
    context.expect_country = mrz::canonical_state(mrz::fold_to_ascii(*request.expect_country));
    if (!mrz::state_name(*context.expect_country)) {
      return Failure{Failure::Code::kInvalidRequest,
                     "expect_country is not a known state's three-letter code, such as DEU or GBR."};
    }
  }
  const ocr::ReadOptions options{context.today(), request.mode, request.return_portrait,
                                 request.return_document_crop};
  std::vector<FoundFace> faces;
  for (const Image image : {Image::kFront, Image::kBack}) {
    const ImageSource& source = image == Image::kFront ? request.front : request.back;
    if (!source) continue;
    if (const auto failure = add_faces(source, image, options, faces)) {
      return Failure{failure->code, name_place({image}, context.has_back) + failure->message};
    }
  }
  context.time_taken = std::chrono::steady_clock::now() - start;
  return result_of(std::move(faces), context);
}

}  // namespace

Outcome<ImageBytes> owned(Outcome<std::string> fetched) {
  if (auto* failure = std::get_if<Failure>(&fetched)) return std::move(*failure);
  return ImageBytes(std::get<std::string>(std::move(fetched)));
}

std::string_view view_of(const ImageBytes& file) {
  return std::visit([](const auto& held) { return std::string_view(held); }, file);
}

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
