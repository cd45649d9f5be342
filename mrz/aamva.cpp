#include "mrz/aamva.h"

#include <algorithm>
#include <array>
#include <span>

#include "mrz/aamva_elements.h"
#include "mrz/aamva_issuers.h"
#include "mrz/dates.h"
#include "mrz/layout.h"
#include "mrz/states.h"

namespace idlens::mrz {
namespace {

/// A field that is one element as it stands. Version 01 has another id for some.
struct PlainField {
  std::string_view name;
  std::string_view id;
  std::string_view old_id;
};

constexpr PlainField kPlainFields[] = {
    {"document_number", "DAQ"},     {"place_of_birth", "DCI"},         {"licence_class", "DCA", "DAR"},
    {"restrictions", "DCB", "DAS"}, {"endorsements", "DCD", "DAT"},    {"height", "DAU"},
    {"eye_colour", "DAY"},          {"document_discriminator", "DCF"},
};
constexpr PlainField kDateFields[] = {{"birth_date", "DBB"}, {"issue_date", "DBD"}, {"expiry_date", "DBA"}};

/// Between the parts of a name that shares one element.
constexpr std::string_view kNameSeparators = ",$@";

bool is_placeholder(std::string_view value) {
  constexpr std::string_view kPlaceholders[] = {"NONE", "UNAVL", "UNAVAIL", "UNAVAILABLE"};
  return std::ranges::any_of(kPlaceholders, [&](std::string_view word) {
    return std::ranges::equal(value, word, [](char a, char b) { return a == b || a == b - 'A' + 'a'; });
  });
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
  }
  return text;
}

/// At least `count` parts, some of which may be empty.
std::vector<std::string> name_parts(std::string_view name, std::size_t count) {
  std::vector<std::string> parts(1);
  for (const char character : name) {
    if (kNameSeparators.find(character) != std::string_view::npos) {
      parts.emplace_back();
    } else if (character != ' ' || !parts.back().empty()) {
      parts.back() += character;
    }
  }
  for (std::string& part : parts) {
    if (part.ends_with(' ')) part.pop_back();
    if (is_placeholder(part)) part.clear();
  }
  parts.resize(std::max(parts.size(), count));
  return parts;
}

/// Issuers disregard the order that their country and version call for, but no month opens like a year.
std::string iso_date(std::string_view value) {
  constexpr std::size_t kDigits = 8;
  if (value.size() < kDigits || (value.size() > kDigits && is_digit(value[kDigits]))) return {};
  std::string digits(value.substr(0, kDigits));
  if (digits.substr(0, 2) <= "12") digits = digits.substr(4) + digits.substr(0, 4);
  const std::string iso = digits.substr(0, 4) + '-' + digits.substr(4, 2) + '-' + digits.substr(6);
  // Cards that never expire have years such as 9999.
  return parse_iso_date(iso) && iso >= "1900" && iso < "2200" ? iso : "";
}

std::string sex(std::string_view value) {
  if (value == "1" || value == "M") return "M";
  if (value == "2" || value == "F") return "F";
  return value == "9" || value == "X" ? "X" : "";
}

/// A ZIP code is padded with zeros to nine digits or eleven.
std::string postal_code(const std::string& value) {
  std::string digits = value;
  std::erase(digits, '-');
  if (digits.size() < 9 || !std::ranges::all_of(digits, is_digit)) return value;
  const std::string extension = digits.substr(5, 4);
  return digits.substr(0, 5) + (extension == "0000" ? "" : '-' + extension);
}

class RecordBuilder {
 public:
  explicit RecordBuilder(const AamvaElements& elements) : elements_(elements) {}

  std::optional<AamvaRecord> build() && {
    add_names();
    for (const PlainField& field : kDateFields) add(field.name, iso_date(value(field.id)));
    add("sex", sex(value("DBC")));
    for (const PlainField& field : kPlainFields) add(field.name, value(field.id, field.old_id));
    add_address();
    if (record_.fields.empty()) return std::nullopt;
    add_issuer();
    if (!elements_.subfile_type.empty())
      record_.kind = elements_.subfile_type == "ID" ? "id_card" : "driver_license";
    return std::move(record_);
  }

 private:
  [[nodiscard]] std::string value(std::string_view id, std::string_view old_id = {}) const {
    for (const std::string_view key : {id, old_id}) {
      const auto found = elements_.values.find(key);
      if (found != elements_.values.end() && !found->second.empty() && !is_placeholder(found->second))
        return found->second;
    }
    return {};
  }

  /// The first value given for a name stands.
  void add(std::string_view name, std::string text, bool certain = true) {
    if (text.empty() || text.size() > kLongestAamvaValue) return;
    if (std::ranges::count(record_.fields, name, &AamvaField::name) == 0)
      record_.fields.push_back({name, std::move(text), certain});
  }

  void add_names() {
    std::vector<std::string> truncated;
    const auto add_name = [&](std::string_view name, const std::string& text, std::string_view flag_id) {
      if (!text.empty() && value(flag_id) == "T") truncated.emplace_back(name);
      add(name, text);
    };
    // Versions 02 and 03 have one element for all given names.
    const std::vector<std::string> given = name_parts(value("DAC", "DCT"), 1);
    const std::string middle = joined(name_parts(value("DAD"), 1), " ");
    add_name("surname", value("DCS", "DAB"), "DDE");
    add_name("given_names", given[0], "DDF");
    add_name("middle_names", middle.empty() ? joined(std::span(given).subspan(1), " ") : middle, "DDG");
    add("name_suffix", value("DCU", "DAE"));
    add("truncated_names", joined(truncated, " "));
    if (value("DCS", "DAB").empty()) add_whole_name(value("DAA"));
  }

  /// Version 01 asks for the surname first, which not every issuer heeded.
  void add_whole_name(const std::string& name) {
    if (name.find_first_of(kNameSeparators) == std::string::npos) return add("full_name", name);
    const std::vector<std::string> parts = name_parts(name, 4);
    constexpr std::string_view kOrder[] = {"surname", "given_names", "middle_names", "name_suffix"};
    for (std::size_t i = 0; i < std::size(kOrder); ++i) add(kOrder[i], parts[i], false);
  }

  void add_address() {
    // Version 01 may give the residence alone, in place of the mailing address.
    const std::string street = joined(std::array{value("DAG", "DAL"), value("DAH", "DAM")}, ", ");
    const std::string city = value("DAI", "DAN");
    const std::string state = value("DAJ", "DAO");
    const std::string code = postal_code(value("DAK", "DAP"));
    if (!street.empty())
      add("address", joined(std::array{street, city, joined(std::array{state, code}, " ")}, ", "));
    add("address_street", street);
    add("address_city", city);
    add("address_state", state);
    add("address_postal_code", code);
  }

  void add_issuer() {
    const std::string country = value("DCG");
    if (country.size() == 3 && state_name(country)) add("issuing_state", country);
    const std::optional<AamvaIssuer> issuer = find_aamva_issuer(elements_.issuer_number);
    if (!issuer || (state_name(country) && country != issuer->country)) return;
    // Holders seldom live elsewhere, so with another state in the address the number is in doubt.
    const std::string state = value("DAJ", "DAO");
    const bool certain = state.empty() || state == issuer->jurisdiction;
    add("issuing_state", std::string(issuer->country), certain);
    add("jurisdiction", std::string(issuer->jurisdiction), certain);
  }

  const AamvaElements& elements_;
  AamvaRecord record_;
};

}  // namespace

std::optional<AamvaRecord> parse_aamva(std::string_view bytes) {
  const std::optional<AamvaElements> elements = split_aamva(bytes);
  // Where the separators are lost, one element has swallowed the rest.
  if (!elements || elements->values.size() < 2) return std::nullopt;
  return RecordBuilder(*elements).build();
}

}  // namespace idlens::mrz
