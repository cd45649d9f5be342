// What the reader found in one image. Plain data, free of OpenCV.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mrz/document.h"
#include "ocr/quad.h"

namespace idlens::ocr {

enum class Verdict : std::uint8_t {
  kPassed,       ///< Every check digit holds and every character was read with confidence.
  kCheckDigit,   ///< Read with confidence, but a check digit fails as printed.
  kUncertain,    ///< Some character is in doubt.
  kCropped,      ///< The frame cuts the zone.
  kUnsupported,  ///< A clear zone, but of no layout that we know.
  kAbsent,       ///< No zone was found.
};

/// A side of the document as its holder reads it, however the photo is turned.
enum class Side : std::uint8_t { kLeft, kRight, kTop, kBottom };

enum class QualityIssue : std::uint8_t { kCropped, kBlur, kGlare, kDark, kTooSmall };

/// One character position of the zone.
struct Cell {
  Quad box;
  float doubt = 1;  ///< Estimated probability that the character is misread.
};

/// The most doubt that a field of high confidence may carry. A zone that passes may carry less.
inline constexpr float kMostDoubt = 0.01F;

struct Reading {
  Verdict verdict = Verdict::kAbsent;
  /// The best reading of what is in the frame; mrz::kUnread stands for a covered character.
  mrz::Lines lines;
  /// Set when the lines, or the part of them in the frame, fit a layout.
  std::optional<mrz::Document> document;
  /// Indexed like the document's spans: by line and column of the whole layout.
  std::vector<std::vector<Cell>> cells;
  float doubt = 1;            ///< Estimated probability that any character is misread.
  float placement_doubt = 1;  ///< The part of it that the lines are of another length, or begin elsewhere.
  std::vector<Side> cut_sides;
  /// What spoiled the reading, worst first. Empty when the zone was read with confidence.
  std::vector<QualityIssue> quality_issues;

  /// Whether the photo's faults defeated the reading, rather than left a slight doubt in it.
  [[nodiscard]] bool needs_retake() const;
  /// Whether it is surely a zone, if not surely read, rather than other print that looks like one.
  [[nodiscard]] bool is_credible() const;
};

enum class Confidence : std::uint8_t { kLow, kMedium, kHigh };

/// How sure the reading is of one of its document's fields: of its characters, and of where it ends.
Confidence confidence_of(const Reading& reading, const mrz::Field& field);

/// The outline of a field's first span; empty when it has no characters.
std::optional<Quad> box_of(const Reading& reading, std::span<const mrz::Span> spans);

}  // namespace idlens::ocr
