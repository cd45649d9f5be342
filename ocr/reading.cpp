#include "ocr/reading.h"

namespace idlens::ocr {

Confidence confidence_of(const Reading& reading, std::span<const mrz::Span> spans) {
  constexpr float kMostForMedium = 0.2F;
  float doubt = 0;
  for (const mrz::Span& span : spans) {
    for (int column = span.start; column < span.end(); ++column)
      doubt += reading.cells[span.line][column].doubt;
  }
  if (doubt <= kMostDoubt) return Confidence::kHigh;
  return doubt <= kMostForMedium ? Confidence::kMedium : Confidence::kLow;
}

std::optional<Quad> box_of(const Reading& reading, std::span<const mrz::Span> spans) {
  if (spans.empty() || spans.front().length == 0) return std::nullopt;
  const mrz::Span& span = spans.front();
  const Quad& first = reading.cells[span.line][span.start].box;
  const Quad& last = reading.cells[span.line][span.end() - 1].box;
  return Quad{first[0], last[1], last[2], first[3]};
}

}  // namespace idlens::ocr
