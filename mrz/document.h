// The fields of one zone, and the interpreter that reads them by a layout's table.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrz/layout.h"

namespace idlens::mrz {

struct Field {
  std::string_view name;             ///< As the result gives it: "surname", "birth_date".
  std::optional<std::string> value;  ///< Dates are ISO, with XX for unknown parts. Empty when unread.
  std::vector<Span> spans;           ///< Where the value is printed, without its padding.
};

struct Check {
  std::string_view name;  ///< "document_number", "birth_date", "composite".
  bool passed = false;
  Span digit;
};

/// Something that no check digit forbids, but that an issuer would rarely print.
enum class Oddity : std::uint8_t {
  kUnknownDocumentCode,
  kUnknownState,
  kImpossibleDate,
  kCharacterOutOfClass,
  kTextInNamePadding,
};

/// As a result gives it: "unknown_state".
std::string_view oddity_code(Oddity oddity);

struct Warning {
  Oddity oddity;
  std::string_view field;
};

struct Document {
  const Layout* layout = nullptr;
  std::string_view kind;  ///< passport, id_card, residence_permit, visa, driver_license or other.
  std::vector<Field> fields;
  std::vector<Check> checks;  ///< In the order of the layout's table.
  std::vector<Warning> warnings;
  bool name_may_be_truncated = false;  ///< A name runs to the last position of its field.

  /// The named field's value; empty when the layout lacks it or it could not be read.
  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  /// The same, borrowed, for a caller to whom a missing field is a blank one.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  /// True also for a layout that has no check digit.
  [[nodiscard]] bool checks_pass() const;
  /// Null when the layout lacks the field.
  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] Field* find(std::string_view name);
  [[nodiscard]] bool has_warning(Oddity oddity, std::string_view field) const;
  /// Adds the warning unless it is there already.
  void warn(Oddity oddity, std::string_view field);
};

/// Reads lines exactly as given, repairing nothing. They must have the layout's widths. A check over
/// a kUnread character fails and a field with one has no value, except a name that ended before it.
Document interpret(const Layout& layout, const Lines& lines, std::chrono::year_month_day today);

}  // namespace idlens::mrz
