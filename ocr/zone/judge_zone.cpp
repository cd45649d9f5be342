#include "ocr/zone/judge_zone.h"

#include <algorithm>
#include <numeric>

#include "ocr/zone/cut_sides.h"
#include "ocr/zone/quality.h"

namespace idlens::ocr {
namespace {

constexpr int kLeastCharacters = 6;
constexpr int kLeastFillers = 4;
/// In characters.
constexpr float kWorthOfARule = 3;
/// For a passport's two lines. docs/model.md gives the measurement behind it.
constexpr float kMostDoubtToPass = 0.0035F;

Cell to_cell(const Glyph& glyph, float doubt) {
  const auto corner = [&](float steps, float heights) {
    // Results count from the corner of the first pixel, not from its centre.
    const cv::Point2f point = glyph.at(steps, heights);
    return Point{point.x + 0.5F, point.y + 0.5F};
  };
  return {{corner(-0.5F, -0.6F), corner(0.5F, -0.6F), corner(0.5F, 0.6F), corner(-0.5F, 0.6F)}, doubt};
}

std::vector<std::vector<Cell>> cells_of(const Arrangement& arrangement, const ChosenText& text) {
  std::vector<std::vector<Cell>> cells(text.lines.size());
  for (std::size_t line = 0; line < cells.size(); ++line) {
    for (std::size_t column = 0; column < text.lines[line].size(); ++column) {
      cells[line].push_back(to_cell(arrangement.lines[line][column].glyph, text.doubts[line][column]));
    }
  }
  return cells;
}

/// The part of each line that is in the frame.
mrz::Lines framed_lines(const Arrangement& arrangement, const mrz::Lines& lines) {
  mrz::Lines framed;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    std::string text;
    for (std::size_t column = 0; column < lines[line].size(); ++column) {
      if (arrangement.lines[line][column].in_frame) text += lines[line][column];
    }
    if (text.find_first_not_of(mrz::kUnread) != std::string::npos) framed.push_back(text);
  }
  return framed;
}

/// Each row's likeliest characters, under no layout's rules.
mrz::Lines as_printed(std::span<const SightedRow> rows) {
  mrz::Lines lines;
  for (const SightedRow& row : rows) {
    std::string text;
    for (const Sighting& cell : row) {
      text += cell.in_frame ? cell.likeliest() : mrz::kUnread;
    }
    text.erase(text.find_last_not_of(mrz::kUnread) + 1);
    text.erase(0, text.find_first_not_of(mrz::kUnread));
    if (!text.empty()) lines.push_back(text);
  }
  return lines;
}

/// Whether a row has a line's worth of clear characters with no space, as no other print does.
bool is_clear_line(const SightedRow& row) {
  constexpr int kShortestLine = 30;
  const auto is_clear = [](const Sighting& cell, bool /*wanted*/) {
    return cell.legible() > 0.9F && std::ranges::max(cell.probability) > 0.7F;
  };
  return std::search_n(row.begin(), row.end(), kShortestLine, true, is_clear) != row.end();
}

int count_characters(const mrz::Lines& lines, bool (*counts)(char)) {
  int count = 0;
  for (const std::string& line : lines) count += std::ranges::count_if(line, counts);
  return count;
}

/// A poor photo of a short zone has fewer characters to raise doubts, and fewer checks to catch a misreading.
float most_doubt_to_pass(const mrz::Layout& layout) {
  const float length = std::reduce(layout.widths.begin(), layout.widths.end(), 0.F) / (2 * mrz::kMaxWidth);
  return kMostDoubtToPass * std::min(1.F, length * length);
}

float merit_of(const ChosenText& text) {
  float merit = 0;
  for (const std::vector<float>& line : text.doubts) {
    for (const float doubt : line) merit += 1 - std::min(doubt, 1.F);
  }
  return merit;
}

/// Capitals at an even pitch are on receipts and bank cards too. A zone has fillers, or keeps a layout's
/// rules.
bool looks_like_a_zone(const JudgedZone& zone, const ChosenText& text) {
  int fillers = 0;
  int others = 0;
  for (std::size_t line = 0; line < text.lines.size(); ++line) {
    for (std::size_t column = 0; column < text.lines[line].size(); ++column) {
      const char character = text.lines[line][column];
      fillers += character == mrz::kFiller && text.doubts[line][column] < 0.1F ? 1 : 0;
      others += character != mrz::kFiller && character != mrz::kUnread ? 1 : 0;
    }
  }

  const mrz::Document& document = *zone.reading.document;
  const bool keeps_rules =
      zone.checks_held > 0 || (document.warnings.empty() && mrz::identify_layout(text.lines) != nullptr);
  return others >= kLeastCharacters && (fillers >= kLeastFillers || (keeps_rules && zone.sure_share > 0.9F));
}

}  // namespace

JudgedZone judge_zone(const Pyramid& pyramid, const ZoneText& read, std::chrono::year_month_day today) {
  const auto& [sighted, arrangement, text, is_identified] = read;
  JudgedZone zone{{}, merit_of(text)};
  Reading& reading = zone.reading;
  reading.lines = framed_lines(arrangement, text.lines);
  zone.sure_share = zone.merit / std::max(1, count_characters(reading.lines, [](char) { return true; }));
  reading.document = mrz::interpret(*arrangement.layout, text.lines, today);
  zone.checks_held = std::ranges::count(reading.document->checks, true, &mrz::Check::passed);
  if (!looks_like_a_zone(zone, text)) return {};
  // Text that is the wrong way up is read as other characters, often with confidence.
  const Glyph& glyph = sighted.front().front().glyph;
  const int oddities = std::ssize(reading.document->warnings) + (glyph.step.cross(glyph.down) < 0 ? 1 : 0);
  const int covered = count_characters(reading.lines, [](char c) { return c == mrz::kUnread; });
  zone.rank = zone.merit - covered + kWorthOfARule * (zone.checks_held - oddities);

  const int unread = count_characters(text.lines, [](char c) { return c == mrz::kUnread; });
  const LineEnds ends = inspect_line_ends(arrangement, pyramid.size());
  reading.cut_sides = find_cut_sides(arrangement, ends, text, pyramid.size());
  reading.cells = cells_of(arrangement, text);
  reading.placement_doubt = ends.unproven ? 1 : arrangement.doubt;
  reading.doubt = is_identified ? std::min(1.F, text.doubt + reading.placement_doubt) : 1;

  const bool is_clear = unread == 0 && zone.sure_share > 0.97F;
  const bool fits_no_layout = !is_identified || ends.overlong == std::ssize(text.lines);
  const bool leaves_a_line_out = std::ranges::count_if(sighted, is_clear_line) > std::ssize(reading.lines);
  if ((is_clear && fits_no_layout && reading.cut_sides.empty()) || (leaves_a_line_out && unread > 0)) {
    reading = {};
    reading.verdict = Verdict::kUnsupported;
    reading.lines = as_printed(sighted);
  } else if (!reading.cut_sides.empty()) {
    reading.verdict = Verdict::kCropped;
    reading.quality_issues = {QualityIssue::kCropped};
  } else if (reading.doubt > most_doubt_to_pass(*arrangement.layout)) {
    reading.verdict = Verdict::kUncertain;
    reading.quality_issues = find_quality_issues(pyramid, arrangement, text);
  } else {
    reading.verdict = reading.document->checks_pass() ? Verdict::kPassed : Verdict::kCheckDigit;
  }
  return zone;
}

}  // namespace idlens::ocr
