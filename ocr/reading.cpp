#include "ocr/reading.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

constexpr float kMostForMedium = 0.05F;

/// The positions that decide a field's value. A letter misread as a filler shortens it, so they include
/// padding: all of a number's, and as much of a name's as shows that the name has ended.
bool decides(const mrz::Layout& layout, const mrz::Field& field, int line, int column) {
  const auto is_there = [&](const mrz::Span& span) { return span.contains(line, column); };
  const bool is_name = field.name == "surname" || field.name == "given_names";
  return std::ranges::any_of(field.spans, is_there) ||
         std::ranges::any_of(layout.fields, [&](const mrz::FieldSpec& spec) {
           const bool holds_field =
               spec.name == field.name || (is_name && spec.meaning == mrz::Meaning::kFullName);
           if (!holds_field || !spec.spans.contains(line, column)) return false;
           return !is_name || field.spans.empty() ||
                  column < field.spans.back().end() + std::ssize(mrz::kSeparator);
         });
}

}  // namespace

bool Reading::needs_retake() const {
  return !cut_sides.empty() || (!quality_issues.empty() && doubt > kMostForMedium);
}

bool Reading::is_credible() const {
  return document &&
         (doubt <= kMostForMedium || std::ranges::count(document->checks, true, &mrz::Check::passed) >= 2);
}

Confidence confidence_of(const Reading& reading, const mrz::Field& field) {
  float doubt = reading.placement_doubt;
  for (int line = 0; line < std::ssize(reading.cells); ++line) {
    for (int column = 0; column < std::ssize(reading.cells[line]); ++column) {
      if (decides(*reading.document->layout, field, line, column)) doubt += reading.cells[line][column].doubt;
    }
  }
  if (doubt <= kMostDoubt || reading.doubt <= kMostDoubt) return Confidence::kHigh;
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
