// Everything that was read from one face of a document. Plain data, free of OpenCV.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ocr/reading.h"

namespace idlens::ocr {

enum class Mode : std::uint8_t {
  kFull,  ///< The zone, the printed fields and the barcode.
  kZone,
};

struct ReadOptions {
  std::chrono::year_month_day today;  ///< Settles the centuries of dates.
  Mode mode = Mode::kFull;
  bool cut_portrait = false;
  bool cut_document = false;
};

/// A value from the print or the barcode.
struct ReadField {
  std::string_view name;  ///< As the result gives it: "surname", "place_of_birth".
  std::string value;      ///< UTF-8 with no control character. Dates are ISO; sex is M, F or X.
  Confidence confidence = Confidence::kLow;
  std::optional<Quad> box;
};

struct Face {
  Reading zone;
  std::vector<ReadField> print;  ///< At most one of each name, and so is the barcode's.
  std::vector<ReadField> barcode;
  /// One of mrz::Document's kinds, by the printed title or the barcode; empty when neither tells.
  std::string_view kind;
  bool marked_specimen = false;           ///< The page says SPECIMEN, or the like.
  std::optional<Quad> outline;            ///< An estimate, from the zone or from how far the print reaches.
  std::vector<Side> sides_cutting_print;  ///< Where the frame cuts off a printed value.
  int page = 1;                           ///< Of a PDF or TIFF file.

  /// Upright and in colour. Each is empty unless it was asked for and found.
  std::string portrait_jpeg;
  std::string document_jpeg;
  float portrait_share = 0;  ///< Of the document's area. Known when either picture was asked for.

  [[nodiscard]] bool is_empty() const {
    return zone.verdict == Verdict::kAbsent && print.empty() && barcode.empty();
  }
};

}  // namespace idlens::ocr
