#include "server/scan/printed_name.h"

#include <algorithm>

#include "mrz/transliteration.h"

namespace idlens::server {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSeparators = " ,";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  return text.substr(0, text.find_last_not_of(kSeparators) + 1);
}

/// The part in Latin letters of a name printed in two scripts; empty when there is none to trust.
std::string_view sure_latin_text(const ocr::ReadField* field) {
  if (field == nullptr || field->confidence != ocr::Confidence::kHigh) return {};
  const std::string_view text = field->value;
  const std::size_t slash = text.find('/');
  for (const std::string_view part : {text.substr(0, slash), text.substr(slash + 1)}) {
    if (mrz::is_latin(part)) return trimmed(part);
  }
  return {};
}

/// Punctuation vanishes in a zone, so a speck that was read as some would match too.
bool is_free_of_specks(std::string_view name) {
  const std::string folded = mrz::fold_to_ascii(name);
  return !folded.empty() && mrz::is_letter(folded.back()) && std::ranges::all_of(folded, [](char each) {
    return mrz::is_letter(each) || std::string_view(" -',").find(each) != std::string_view::npos;
  }) && folded.front() != '-';
}

bool spells(std::string_view printed, Claim encoded) {
  return is_free_of_specks(printed) &&
         mrz::name_matches(printed, encoded.field.value, encoded.account.name_may_be_truncated);
}

}  // namespace

std::optional<std::string> name_as_printed(Claim encoded, const Account& print) {
  const std::string_view own = sure_latin_text(print.find(encoded.field.name));
  if (spells(own, encoded)) return std::string(own);

  const std::string_view other_name = encoded.field.name == "surname" ? "given_names" : "surname";
  const ocr::ReadField* other = encoded.account.find(other_name);
  if (other == nullptr) return std::nullopt;
  const Claim other_part{encoded.account, *other};
  const bool was_crowded_out = encoded.field.value.empty() && encoded.account.name_may_be_truncated;
  if (was_crowded_out && is_free_of_specks(own) &&
      spells(sure_latin_text(print.find(other_name)), other_part)) {
    return std::string(own);
  }

  const std::string_view full = sure_latin_text(print.find("full_name"));
  for (auto gap = full.find(' '); gap != std::string_view::npos; gap = full.find(' ', gap + 1)) {
    const std::string_view left = trimmed(full.substr(0, gap));
    const std::string_view right = trimmed(full.substr(gap));
    if (spells(left, encoded) && spells(right, other_part)) return std::string(left);
    if (spells(right, encoded) && spells(left, other_part)) return std::string(right);
  }
  return std::nullopt;
}

}  // namespace idlens::server
