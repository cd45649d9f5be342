#include "mrz/national.h"

#include <algorithm>
#include <array>
#include <utility>

#include "mrz/dates.h"
#include "mrz/native_names.h"
#include "mrz/text_fields.h"

namespace idlens::mrz {
namespace {

/// Empty when the field is missing or unread.
std::string_view value_of(const Document& document, std::string_view name) {
  const Field* field = document.find(name);
  return field != nullptr && field->value ? std::string_view(*field->value) : std::string_view();
}

std::string_view issuer_of(const Document& document) { return value_of(document, "issuing_state"); }

void rename(Document& document, std::string_view from, std::string_view to) {
  if (Field* field = document.find(from)) field->name = to;
  for (Warning& warning : document.warnings) {
    if (warning.field == from) warning.field = to;
  }
}

bool is_digits(std::string_view text, std::size_t count) {
  return text.size() == count && std::ranges::all_of(text, is_digit);
}

/// Visas and permits are numbered in other series.
bool is_passport_or_id(const Document& document) {
  return document.kind == "passport" || document.kind == "id_card";
}

void read_belgian_card(const Lines& /*lines*/, Document& document) {
  if (is_digits(value_of(document, "optional_data_2"), 11))
    rename(document, "optional_data_2", "personal_number");
}

void read_spanish_card(const Lines& /*lines*/, Document& document) {
  const std::string_view dni = value_of(document, "optional_data");
  if (!dni.empty() && is_letter(dni.back()) && is_digits(dni.substr(0, dni.size() - 1), 8)) {
    rename(document, "optional_data", "personal_number");
  }
}

void check_german_number(const Lines& /*lines*/, Document& document) {
  if (document.kind == "visa") return;
  // Temporary and children's passports open with letters from outside this alphabet.
  const std::string_view number = value_of(document, "document_number");
  if (number.starts_with('O') ||
      number.find_first_not_of("0123456789CFGHJKLMNPRTVWXYZ", 1) != std::string_view::npos) {
    document.warn(Oddity::kCharacterOutOfClass, "document_number");
  }
}

void read_dutch_document(const Lines& /*lines*/, Document& document) {
  if (!is_passport_or_id(document)) return;
  const std::string_view number = value_of(document, "document_number");
  const bool well_formed = number.size() == 9 && is_letter(number[0]) && is_letter(number[1]) &&
                           is_digit(number[8]) && number.find('O') == std::string_view::npos;
  if (!number.empty() && !well_formed) document.warn(Oddity::kCharacterOutOfClass, "document_number");
  if (is_digits(value_of(document, "optional_data"), 9)) rename(document, "optional_data", "personal_number");
}

void read_chinese_passport(const Lines& /*lines*/, Document& document) {
  if (!value_of(document, "document_code").starts_with("PO")) return;
  rename(document, "personal_number", "optional_data");
  const Field* data = document.find("optional_data");
  if (data == nullptr || !data->value) return;
  if (auto name = decode_chinese_name(*data->value)) {
    document.fields.push_back({"native_name", std::move(name), data->spans});
  }
}

/// On a green card, lone letters that stand apart after the given names are the parents' initials.
void split_parents_initials(const Lines& lines, Document& document) {
  Field* given_names = document.find("given_names");
  if (given_names == nullptr || given_names->spans.empty()) return;
  const Span span = given_names->spans.front();
  const auto gap = text_at(lines, span).find("<<");
  if (gap == std::string_view::npos) return;
  const Span names{span.line, span.start, static_cast<int>(gap)};
  Field initials =
      read_text("parents_initials", {{span.line, names.end(), span.length - names.length}}, lines);
  const std::string letters = initials.value.value_or("");
  if (letters.size() != 1 && (letters.size() != 3 || letters[1] != ' ')) return;
  *given_names = read_text("given_names", {names}, lines);
  document.fields.push_back(std::move(initials));
  std::erase_if(document.warnings,
                [](const Warning& warning) { return warning.oddity == Oddity::kTextInNamePadding; });
}

void read_american_document(const Lines& lines, Document& document) {
  rename(document, "personal_number", "optional_data");
  const std::string_view code = value_of(document, "document_code");
  if (code != "C1" && code != "C2") return;
  rename(document, "optional_data", "case_number");
  rename(document, "nationality", "country_of_birth");
  split_parents_initials(lines, document);
}

/// The old card spreads the personal code (CNP) around the birth date. Its first digit gives the century.
void read_romanian_card(const Lines& lines, Document& document) {
  if (document.layout->name != "TD2" || !is_digits(value_of(document, "optional_data"), 7)) return;
  constexpr Spans kCnp{{1, 28, 1}, {1, 13, 6}, {1, 29, 6}};
  *document.find("optional_data") = read_text("personal_number", kCnp, lines);

  const char first = text_at(lines, kCnp.front()).front();
  const bool born_in_1900s = first == '1' || first == '2';
  // The general rule errs only by making a centenarian a child, so 5 and 6 need no action.
  std::optional<std::string>& birth_date = document.find("birth_date")->value;
  if (!born_in_1900s || !birth_date) return;
  std::string earlier = "19" + birth_date->substr(2);
  if (parse_iso_date(earlier)) birth_date = std::move(earlier);
}

void read_russian_internal_passport(const Lines& /*lines*/, Document& document) {
  if (value_of(document, "document_code") != "PN") return;
  Field native{"native_name", std::string(), {}};
  for (const std::string_view name : {"surname", "given_names"}) {
    Field& field = *document.find(name);
    if (!field.value) {
      native.value.reset();
      continue;
    }
    const RussianName decoded = decode_russian_name(*field.value);
    field.value = decoded.latin;
    if (!native.value || decoded.cyrillic.empty()) continue;
    *native.value += (native.value->empty() ? "" : " ") + decoded.cyrillic;
    native.spans.insert(native.spans.end(), field.spans.begin(), field.spans.end());
  }
  document.fields.push_back(std::move(native));
}

struct NationalRule {
  std::string_view issuer;
  void (*apply)(const Lines&, Document&);
};

constexpr std::array<NationalRule, 8> kRules{{
    {"BEL", read_belgian_card},
    {"CHN", read_chinese_passport},
    {"DEU", check_german_number},
    {"ESP", read_spanish_card},
    {"NLD", read_dutch_document},
    {"ROU", read_romanian_card},
    {"RUS", read_russian_internal_passport},
    {"USA", read_american_document},
}};

}  // namespace

void apply_national_rules(const Lines& lines, Document& document) {
  const auto* const rule = std::ranges::find(kRules, issuer_of(document), &NationalRule::issuer);
  // Every rule is about a zone of two or three lines with a number and a name.
  if (rule != kRules.end() && lines.size() > 1) rule->apply(lines, document);
}

bool may_count_overflow_marker(const Document& document) { return issuer_of(document) == "BEL"; }

LetterO letter_o_in_numbers(const Document& document) {
  const std::string_view issuer = issuer_of(document);
  if ((issuer == "DEU" && document.kind != "visa") || (issuer == "NLD" && is_passport_or_id(document))) {
    return LetterO::kNeverUsed;
  }
  return issuer == "TUR" ? LetterO::kUsed : LetterO::kRare;
}

}  // namespace idlens::mrz
