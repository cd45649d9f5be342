#include "mrz/document.h"

#include <algorithm>

namespace idlens::mrz {
namespace {

template <typename Fields>
auto* find_field(Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

}  // namespace

std::string_view oddity_code(Oddity oddity) {
  switch (oddity) {
    case Oddity::kUnknownDocumentCode:
      return "unknown_document_code";
    case Oddity::kUnknownState:
      return "unknown_state";
    case Oddity::kImpossibleDate:
      return "impossible_date";
    case Oddity::kCharacterOutOfClass:
      return "character_out_of_class";
    case Oddity::kTextInNamePadding:
      break;
  }
  return "text_in_name_padding";
}

const Field* Document::find(std::string_view name) const { return find_field(fields, name); }

Field* Document::find(std::string_view name) { return find_field(fields, name); }

std::optional<std::string> Document::value(std::string_view name) const {
  const Field* field = find(name);
  return field == nullptr ? std::nullopt : field->value;
}

std::string_view Document::text(std::string_view name) const {
  const Field* field = find(name);
  return field != nullptr && field->value ? std::string_view(*field->value) : std::string_view();
}

bool Document::checks_pass() const { return std::ranges::all_of(checks, &Check::passed); }

bool Document::has_warning(Oddity oddity, std::string_view field) const {
  return std::ranges::any_of(
      warnings, [&](const Warning& warning) { return warning.oddity == oddity && warning.field == field; });
}

void Document::warn(Oddity oddity, std::string_view field) {
  if (!has_warning(oddity, field)) warnings.push_back({oddity, field});
}

}  // namespace idlens::mrz
