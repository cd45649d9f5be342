#include "mrz/national.h"

#include <algorithm>
#include <array>
#include <utility>

#include "mrz/native_names.h"
#include "mrz/text_fields.h"

namespace idlens::mrz {
namespace {

std::string_view issuer_of(const Document& document) { return document.text("issuing_state"); }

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
  if (is_digits(document.text("optional_data_2"), 11)) rename(document, "optional_data_2", "personal_number");
}

void read_spanish_card(const Lines& /*lines*/, Document& document) {
  const std::string_view dni = document.text("optional_data");
  if (!dni.empty() && is_letter(dni.back()) && is_digits(dni.substr(0, dni.size() - 1), 8)) {
    rename(document, "optional_data", "personal_number");
  }
}

void check_german_number(const Lines& /*lines*/, Document& document) {
  if (document.kind == "visa") return;
  // Temporary and children's passports open with letters from outside this alphabet.
  const std::string_view number = document.text("document_number");
  if (number.starts_with('O') ||
      number.find_first_not_of("0123456789CFGHJKLMNPRTVWXYZ", 1) != std::string_view::npos) {
    document.warn(Oddity::kCharacterOutOfClass, "document_number");
  }
}

void read_dutch_document(const Lines& /*lines*/, Document& document) {
  if (!is_passport_or_id(document)) return;
  const std::string_view number = document.text("document_number");
  const bool well_formed = number.size() == 9 && is_letter(number[0]) && is_letter(number[1]) &&
                           is_digit(number[8]) && number.find('O') == std::string_view::npos;
  if (!number.empty() && !well_formed) document.warn(Oddity::kCharacterOutOfClass, "document_number");
  if (is_digits(document.text("optional_data"), 9)) rename(document, "optional_data", "personal_number");
}

/// Since 2026 the code is PP, as it is for Hong Kong and Macao, whose optional data is a personal number.
void read_chinese_passport(const Lines& /*lines*/, Document& document) {
  std::optional<std::string> name = decode_chinese_name(document.text("personal_number"));
  if (name) document.fields.push_back({"native_name", name, document.find("personal_number")->spans});
  if (name || document.text("document_code") == "PO") rename(document, "personal_number", "optional_data");
}

void read_canadian_card(const Lines& /*lines*/, Document& document) {
  if (document.text("document_code") == "CA") document.kind = "residence_permit";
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
  const std::string_view code = document.text("document_code");
  if (code != "C1" && code != "C2") return;
  rename(document, "optional_data", "case_number");
  rename(document, "nationality", "country_of_birth");
  split_parents_initials(lines, document);
}

/// The old card spreads the personal code (CNP) around the birth date.
void read_romanian_card(const Lines& lines, Document& document) {
  if (document.layout->name != "TD2" || !is_digits(document.text("optional_data"), 7)) return;
  constexpr Spans kCnp{{1, 28, 1}, {1, 13, 6}, {1, 29, 6}};
  *document.find("optional_data") = read_text("personal_number", kCnp, lines);
}

void read_russian_internal_passport(const Lines& /*lines*/, Document& document) {
  if (document.text("document_code") != "PN") return;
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

constexpr auto kRules = std::to_array<NationalRule>({
    {"BEL", read_belgian_card},
    {"CAN", read_canadian_card},
    {"CHN", read_chinese_passport},
    {"DEU", check_german_number},
    {"ESP", read_spanish_card},
    {"NLD", read_dutch_document},
    {"ROU", read_romanian_card},
    {"RUS", read_russian_internal_passport},
    {"USA", read_american_document},
});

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
