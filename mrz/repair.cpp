#include "mrz/repair.h"

#include <algorithm>

#include "mrz/repair_lookalikes.h"
#include "mrz/repair_padding.h"

namespace idlens::mrz {
namespace {

bool has_composite(const Layout& layout) {
  return !layout.checks.empty() && layout.checks.back().name == "composite";
}

}  // namespace

std::optional<ParsedText> read_as(const Layout& layout, std::span<const CleanLine> lines,
                                  std::chrono::year_month_day today) {
  // The shortest line that can be mended: a one-letter name and its padding.
  constexpr std::size_t kShortestLine = 1 + kPadding.size();
  const auto is_unfit = [](const CleanLine& line) {
    return !line.first_foreign.empty() || line.text.size() < kShortestLine ||
           std::ssize(line.text) > 2L * kMaxWidth;
  };
  if (std::ranges::any_of(lines, is_unfit)) return std::nullopt;

  ParsedText zone;
  bool needs_checks = false;
  bool first_line_resized = false;
  for (int line = 0; line < std::ssize(lines); ++line) {
    zone.lines.push_back(lines[line].text);
    for (const Correction& edit : lines[line].edits) zone.corrections.emplace_back(edit).line = line + 1;
    const int width = layout.widths[line];
    if (std::ssize(zone.lines[line]) == width) continue;
    if (const std::optional<Span> name = full_name_on(layout, line)) {
      // A card's name line has no opening to show that it is whole at the start.
      const bool may_have_lost_letters = lines[line].joins_words || (line > 0 && lines[line].follows_word);
      if (!resize_name_line(zone, *name, may_have_lost_letters)) return std::nullopt;
    } else if (line == 0 && layout.checks.empty()) {
      if (!restore_fixed_padding(layout, zone)) return std::nullopt;
    } else {
      if (!has_composite(layout) || !resize_data_line(zone, line, width)) return std::nullopt;
      needs_checks = true;
    }
    first_line_resized = first_line_resized || line == 0;
  }
  // Prose is full of O, I and S, which the next step would turn into the digits that it lacks.
  needs_checks = needs_checks || !has_digits_in_place(layout, zone.lines);

  repair_lookalikes(layout, zone);
  if (identify_layout(zone.lines) != &layout) return std::nullopt;
  zone.document = interpret(layout, zone.lines, today);
  clear_strays_from_padding(layout, zone);
  repair_overflow_digit(zone);
  repair_forbidden_o(zone);
  zone.document = interpret(layout, zone.lines, today);

  if (needs_checks && (layout.checks.empty() || !zone.document.checks_pass())) return std::nullopt;
  // Characters lost or gained at the start of a line shift its codes and the name, and fail no check.
  if (first_line_resized && (zone.document.has_warning(Oddity::kUnknownState, "issuing_state") ||
                             zone.document.has_warning(Oddity::kUnknownDocumentCode, "document_code"))) {
    return std::nullopt;
  }
  return zone;
}

}  // namespace idlens::mrz
