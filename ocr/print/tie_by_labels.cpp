#include <algorithm>

#include "ocr/print/ties.h"

namespace idlens::ocr {
namespace {

constexpr std::string_view kFields[] = {"surname",        "given_names", "full_name",   "document_number",
                                        "birth_date",     "issue_date",  "expiry_date", "sex",
                                        "place_of_birth", "authority",   "address",     "nationality",
                                        "personal_number"};

struct Numbered {
  std::string_view number;
  std::string_view in_europe;
  std::string_view in_north_america;
};

constexpr Numbered kNumbered[] = {{"1", "surname", "surname"},
                                  {"2", "given_names", "given_names"},
                                  {"3", "birth_date_and_place", "birth_date"},
                                  {"4a", "issue_date", "issue_date"},
                                  {"4b", "expiry_date", "expiry_date"},
                                  {"4c", "authority", ""},
                                  {"4d", "personal_number", "document_number"},
                                  {"5", "document_number", ""},
                                  {"8", "address", "address"}};

bool has_label(const Phrases& page, std::string_view meaning) {
  return std::ranges::count(page.labels, meaning, &Phrase::meaning) > 0;
}

std::string_view field_of(const Phrase& label, const Phrases& page) {
  if (label.meaning == "name")
    return has_label(page, "given_names") ? "surname"
           : has_label(page, "surname")   ? "given_names"
                                          : "full_name";
  const auto* numbered = std::ranges::find(kNumbered, label.meaning, &Numbered::number);
  if (numbered == std::end(kNumbered)) return label.meaning;

  return is_north_american(page) ? numbered->in_north_america : numbered->in_europe;
}

/// How far, in capitals, the value is from where this label's would be if it were printed underneath.
std::optional<float> distance_below(const Phrase& label, const Phrase& value, float cap) {
  const float drop = label.drop_to(value) / cap;
  const float overlap = (std::min(label.right, value.right) - std::max(label.left, value.left)) / cap;
  if (drop < 0.45F || drop > 3.4F || overlap < -1 || value.left < label.left - 9 * cap) return std::nullopt;
  return drop +
         0.12F * std::min(std::abs(value.left - label.left), 2 * std::abs(value.right - label.right)) / cap;
}

/// Whether another field's label stands nearer over the value.
bool is_claimed_from_above(const Phrase& value, const Phrase& label, float distance, const Phrases& page) {
  return std::ranges::any_of(page.labels, [&](const Phrase& other) {
    const std::optional<float> rival = distance_below(other, value, page.value_cap);
    return other.meaning != label.meaning && other.meaning != kUnknownLabel && other.alphabetics() > 1 &&
           rival && *rival < distance - 0.2F;
  });
}

const Phrase* value_for(const Phrase& label, std::string_view field, const Ties& ties) {
  const Phrases& page = ties.page;
  const auto fits = [&](const Phrase& value) { return ties.is_free(value) && suits(field, value); };
  const bool is_a_number = label.alphabetics() < 2;
  const Phrase* beside = ties.right_of(label, is_a_number ? 3 : 14);
  if (beside != nullptr && !fits(*beside)) beside = nullptr;
  if (beside != nullptr && (beside->line == label.line || beside->left - label.right < 1.5F * page.value_cap))
    return beside;

  // Labels as large as their values are the first column of a table.
  if (beside != nullptr && label.cap() > 0.85F * page.value_cap &&
      !is_claimed_from_above(*beside, label, 2.2F, page))
    return beside;

  const Phrase* below = nullptr;
  float least = 0;
  for (const Phrase& value : page.values) {
    const std::optional<float> distance = distance_below(label, value, page.value_cap);
    if (!distance || !fits(value) || (below != nullptr && *distance >= least) ||
        is_claimed_from_above(value, label, *distance, page))
      continue;
    if (const Phrase* own = ties.label_before(value); own != nullptr &&
                                                      own->right > value.left - 1.5F * page.value_cap &&
                                                      own->meaning != label.meaning && own->alphabetics() > 1)
      continue;
    below = &value;
    least = *distance;
  }
  if (below != nullptr && !is_a_number && (beside == nullptr || ties.label_before(*below) == nullptr))
    return below;
  return beside != nullptr && (is_a_number || !is_claimed_from_above(*beside, label, 2.2F, page)) ? beside
                                                                                                  : nullptr;
}

std::size_t most_lines_of(std::string_view field) {
  if (field == "address" || field == "authority") return 3;
  return is_name(field) || field == "place_of_birth" ? 2 : 1;
}

void tie_birth_date_and_place(const Phrase& label, Ties& ties) {
  ties.tie("birth_date", value_for(label, "birth_date", ties), Grounds::kLabel);
  const Phrase* date = ties.value_of("birth_date");
  if (date == nullptr) return;
  for (const Phrase* place :
       {ties.right_of(*date, 8), value_for(label, "place_of_birth", ties), ties.in_column_of(*date, 1, 2)}) {
    if (place != nullptr && ties.is_free(*place) && suits("place_of_birth", *place) &&
        (ties.label_before(*place) == nullptr || ties.label_before(*place) == &label)) {
      ties.tie("place_of_birth", place, Grounds::kLabel);
    }
  }
}

}  // namespace

bool is_north_american(const Phrases& page) {
  return std::ranges::any_of(page.labels, [](const Phrase& label) {
    return label.text.ends_with("dob") || label.text.ends_with("exp") || label.text.ends_with("hgt");
  });
}

void tie_by_labels(Ties& ties) {
  for (const Phrase& label : ties.page.labels) {
    const std::string_view meaning = field_of(label, ties.page);
    if (meaning == "birth_date_and_place") tie_birth_date_and_place(label, ties);
    const auto* field = std::ranges::find(kFields, meaning);
    if (field != std::end(kFields)) ties.tie(*field, value_for(label, *field, ties), Grounds::kLabel);
  }
  // Only now is it known which lines are the first of other fields.
  for (auto& [field, tie] : ties.fields) {
    if (tie.grounds == Grounds::kLabel)
      tie.lines = ties.with_continuation(tie.lines.front(), most_lines_of(field));
  }
}

}  // namespace idlens::ocr
