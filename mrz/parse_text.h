// From text as people paste it to a document, with every repair on record.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mrz/document.h"
#include "mrz/layout.h"

namespace idlens::mrz {

inline constexpr std::size_t kMaxTextBytes = 65536;

/// One repair. Line and position count from 1 in the repaired zone, as people count them.
struct Correction {
  int line = 0;
  int position = 0;
  std::string from;         ///< Empty for an insertion. Valid UTF-8 with no control characters.
  std::string to;           ///< Empty for a removal.
  std::string_view reason;  ///< A fixed code, such as "digit_expected": docs/documents.md lists them.
};

struct ParsedText {
  Lines lines;  ///< After repair.
  Document document;
  std::vector<Correction> corrections;
  /// A check digit chose one of the repairs. It cannot confirm its own choice, so it counts as failed.
  bool guessed = false;

  /// Changes one character, at a zero-based place, and puts that on record.
  void replace(int line, int column, char to, std::string_view reason);
};

enum class TextFault : std::uint8_t {
  kTooLong,
  kNoZone,
  kMissingLine,
  kLineLength,
  kBadCharacter,
  kManyZones
};

/// As a result gives it: "no_zone", "line_length".
std::string_view fault_code(TextFault fault);

struct TextError {
  TextFault fault;
  std::string message;  ///< Names the cause and the place. Quotes no document data, so it may be logged.
};

/// Finds the one zone in UTF-8 text, in time linear in its size. Failed check digits are no error: they
/// come back in the document.
std::variant<ParsedText, TextError> parse_text(std::string_view text, std::chrono::year_month_day today);

}  // namespace idlens::mrz
