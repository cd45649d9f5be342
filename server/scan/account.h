// What each source on each face says about a document, in the one form that they are compared in.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ocr/face.h"

namespace idlens::server {

/// Which of a request's images. A lone image is the front.
enum class Image : std::uint8_t { kFront, kBack };

/// The most trusted first.
enum class Source : std::uint8_t { kZone, kBarcode, kPrint };

struct Place {
  Image image = Image::kFront;
  int page = 1;
};

struct FoundFace : ocr::Face {
  Image image = Image::kFront;

  [[nodiscard]] Place place() const { return {image, page}; }
  /// By the zone, or else by the title. Empty when neither tells.
  [[nodiscard]] std::string_view likeliest_kind() const;
};

struct Account {
  Source source;
  Place place;
  std::vector<ocr::ReadField> fields;
  bool name_may_be_truncated = false;
  bool number_may_be_another = false;  ///< Its issuer may put a number there that is printed elsewhere.

  /// Null when the source does not give the field.
  [[nodiscard]] const ocr::ReadField* find(std::string_view name) const;
};

using Accounts = std::vector<Account>;

/// One for each source that the face has, the most trusted first.
Accounts accounts_of(const FoundFace& face);

Accounts from_source(Accounts accounts, Source source);

/// The upright rectangle around all their fields; empty when none has a box.
std::optional<ocr::Quad> box_around(const Accounts& accounts);

/// Whether every character was read with confidence, whatever the check digits say.
bool is_read(const ocr::Reading& zone);

/// Empty when there is no zone, or its document code is in doubt.
std::string_view kind_by_zone(const ocr::Reading& zone);

std::string_view image_name(Image image);
std::string_view source_name(Source source);

}  // namespace idlens::server
