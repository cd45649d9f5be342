// Lines of text to the labels and values in them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrz/printed_dates.h"
#include "ocr/print/page_text.h"

namespace idlens::ocr {

/// The meaning of small print that says nothing we know.
inline constexpr std::string_view kUnknownLabel = "unknown";

/// Part of one line. It borrows from that line.
struct Phrase {
  Phrase(const LineText& of, Letters part);

  const LineText* line;
  Letters letters;
  std::string text;  ///< The skeleton of the letters.
  /// A label's: the first column of labels.tsv, or a licence field's number such as "4a". Empty for a value.
  std::string_view meaning;
  std::optional<mrz::PrintedDate> date;
  float left = 0;  ///< In flat pixels, like `right` and `y`.
  float right = 0;
  float y = 0;

  [[nodiscard]] float cap() const { return line->line.cap; }
  /// How far the other's middle lies below this one's line, in flat pixels.
  [[nodiscard]] float drop_to(const Phrase& other) const;
  [[nodiscard]] bool is_on_row_of(const Phrase& other) const;
  [[nodiscard]] int digits() const;
  [[nodiscard]] int alphabetics() const;
  [[nodiscard]] bool has_foreign_letters() const;
};

/// Each list runs from top to bottom.
struct Phrases {
  std::vector<Phrase> labels;
  std::vector<Phrase> values;
  float value_cap = 0;    ///< The usual height of a value's capitals.
  std::string_view kind;  ///< By the title; empty when there is none.
  bool marked_specimen = false;
};

Phrases find_phrases(const PageText& text);

}  // namespace idlens::ocr
