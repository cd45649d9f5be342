// Which values of a page belong to which fields. Each rule ties what the ones before it left open.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>

#include "mrz/document.h"
#include "ocr/print/phrases.h"

namespace idlens::ocr {

enum class Grounds : std::uint8_t {
  kPosition,  ///< It stands where such values usually do.
  kLabel,     ///< Its label says so, or the page's other values leave no choice.
  kZone,      ///< It says what the zone says.
};

struct Tie {
  std::vector<const Phrase*> lines;
  Grounds grounds;
};

class Ties {
 public:
  using Test = std::function<bool(const Phrase&)>;

  explicit Ties(const Phrases& phrases) : page(phrases) {}

  /// Does nothing when the field is tied already, or there is no value.
  void tie(std::string_view field, std::vector<const Phrase*> lines, Grounds grounds);
  void tie(std::string_view field, const Phrase* value, Grounds grounds);
  /// The field's first line; null when it is not tied.
  [[nodiscard]] const Phrase* value_of(std::string_view field) const;
  [[nodiscard]] bool is_free(const Phrase& value) const;

  /// The topmost free value that passes the test.
  [[nodiscard]] const Phrase* first_free(const Test& test) const;
  /// The next value on the row, if no label comes first.
  [[nodiscard]] const Phrase* right_of(const Phrase& phrase, float most_capitals) const;
  /// The value next above (-1) or below (1) that begins where this one does, if no label is between them.
  [[nodiscard]] const Phrase* in_column_of(const Phrase& value, int way, float most_capitals) const;
  /// The label just before the value on its row, unless that has another value.
  [[nodiscard]] const Phrase* label_before(const Phrase& value) const;
  /// The value with the free lines under it that go on with its words.
  [[nodiscard]] std::vector<const Phrase*> with_continuation(const Phrase* first,
                                                             std::size_t most_lines) const;

  const Phrases& page;
  std::map<std::string_view, Tie> fields;
  std::optional<mrz::DateOrder> date_order;  ///< Set when the page shows it.
};

inline bool is_name(std::string_view field) { return field.find("name") != std::string_view::npos; }
inline bool is_code(std::string_view field) { return field.ends_with("_number"); }

/// Whether the value could be the field's: a date for a date, mostly letters for a name.
bool suits(std::string_view field, const Phrase& value);

void tie_by_zone(Ties& ties, const mrz::Document& zone, std::chrono::year_month_day today);
void tie_by_labels(Ties& ties);
void tie_dates_by_order(Ties& ties, const mrz::Document* zone, std::chrono::year_month_day today);
/// By ICAO's order of fields on a page that has a zone.
void tie_by_passport_order(Ties& ties);
/// By the orders of fields on European and North American licences.
void tie_by_card_order(Ties& ties);

bool is_north_american(const Phrases& page);

}  // namespace idlens::ocr
