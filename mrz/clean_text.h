// From pasted text to the lines that could belong to a zone, in the zone's alphabet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mrz/parse_text.h"

namespace idlens::mrz {

struct CleanLine {
  std::string text;               ///< kUnread stands for each character that no zone holds.
  std::vector<Correction> edits;  ///< With positions in `text`, and no line yet.
  std::string first_foreign;      ///< The first kUnread's character, named without giving data away.
  bool joins_words = false;       ///< A space between two letters was removed.
  bool follows_word = false;  ///< Only punctuation, which may be a misread character, parts it from letters.
};

/// Undoes what editors, mail and markup do to text, and drops labels and headings.
std::vector<CleanLine> clean_text(std::string_view text);

}  // namespace idlens::mrz
