#include "ocr/print/ties.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

/// A name at birth or by marriage, on the line under the surname.
bool is_former_name(const Phrase& line) {
  return std::ranges::any_of(std::array{"geb.", "geb ", "nee ", "ep.", "epouse ", "e/v ", "usage "},
                             [&](const char* opening) { return line.text.starts_with(opening); });
}

}  // namespace

void Ties::tie(std::string_view field, std::vector<const Phrase*> lines, Grounds grounds) {
  if (!lines.empty()) fields.try_emplace(field, Tie{std::move(lines), grounds});
}

void Ties::tie(std::string_view field, const Phrase* value, Grounds grounds) {
  if (value != nullptr) tie(field, std::vector{value}, grounds);
}

const Phrase* Ties::value_of(std::string_view field) const {
  const auto found = fields.find(field);
  return found == fields.end() ? nullptr : found->second.lines.front();
}

bool Ties::is_free(const Phrase& value) const {
  return std::ranges::none_of(
      fields, [&](const auto& field) { return std::ranges::count(field.second.lines, &value) > 0; });
}

const Phrase* Ties::first_free(const Test& test) const {
  const auto found =
      std::ranges::find_if(page.values, [&](const Phrase& value) { return is_free(value) && test(value); });
  return found == page.values.end() ? nullptr : &*found;
}

const Phrase* Ties::right_of(const Phrase& phrase, float most_capitals) const {
  const Phrase* nearest = nullptr;
  for (const std::vector<Phrase>* list : {&page.values, &page.labels}) {
    for (const Phrase& other : *list) {
      const bool follows = other.left > phrase.right - 0.7F * page.value_cap &&
                           other.right > phrase.right + 1 && phrase.is_on_row_of(other);
      if (follows && (nearest == nullptr || other.left < nearest->left)) nearest = &other;
    }
  }
  return nearest != nullptr && nearest->meaning.empty() &&
                 nearest->left - phrase.right < most_capitals * page.value_cap
             ? nearest
             : nullptr;
}

const Phrase* Ties::in_column_of(const Phrase& value, int way, float most_capitals) const {
  const Phrase* nearest = nullptr;
  const auto distance = [&](const Phrase& other) { return way * value.drop_to(other) / page.value_cap; };
  for (const std::vector<Phrase>* list : {&page.values, &page.labels}) {
    for (const Phrase& other : *list) {
      const float indent = (other.left - value.left) / page.value_cap;
      const bool is_in_column =
          other.meaning.empty()
              ? std::abs(indent) < 1.6F ||
                    std::abs(other.left + other.right - value.left - value.right) < page.value_cap
              : indent < 3 && other.right > value.left + page.value_cap;
      if (is_in_column && distance(other) > 0.55F &&
          (nearest == nullptr || distance(other) < distance(*nearest)))
        nearest = &other;
    }
  }
  return nearest != nullptr && nearest->meaning.empty() && distance(*nearest) < most_capitals ? nearest
                                                                                              : nullptr;
}

const Phrase* Ties::label_before(const Phrase& value) const {
  const auto found = std::ranges::find_if(page.labels, [&](const Phrase& label) {
    const Phrase* own = value_of(label.meaning);
    return label.meaning != kUnknownLabel && (own == nullptr || own == &value) &&
           right_of(label, label.alphabetics() > 1 ? 7 : 3) == &value;
  });
  return found == page.labels.end() ? nullptr : &*found;
}

std::vector<const Phrase*> Ties::with_continuation(const Phrase* first, std::size_t most_lines) const {
  // Any further, and there is room between the lines for a label too small to have been found.
  constexpr float kWidestLeading = 1.85F;
  std::vector<const Phrase*> lines;
  for (const Phrase* line = first; line != nullptr && lines.size() < most_lines;) {
    lines.push_back(line);
    const Phrase* next = in_column_of(*line, 1, kWidestLeading * std::max(1.F, line->cap() / page.value_cap));
    const bool goes_on = next != nullptr && is_free(*next) && !next->date && label_before(*next) == nullptr &&
                         next->alphabetics() > 1 && !is_former_name(*next) &&
                         std::abs(std::log(next->cap() / line->cap())) < 0.25F;
    line = goes_on ? next : nullptr;
  }
  return lines;
}

bool suits(std::string_view field, const Phrase& value) {
  if (field.ends_with("_date")) return value.date.has_value();
  if (value.date) return false;
  if (field == "sex") {
    const std::string_view last = std::string_view(value.text).substr(value.text.find_last_of("/ ") + 1);
    return value.text.size() < 10 && (last == "m" || last == "f" || last == "x");
  }
  if (is_code(field)) return value.digits() >= 2 && value.digits() + value.alphabetics() >= 5;
  // Ukraine's offices go by four digits.
  if (field == "authority")
    return value.alphabetics() >= 2 || (value.digits() == 4 && value.text.size() == 4);
  if (field == "address" || field == "place_of_birth")
    return value.alphabetics() >= 2 && !suits("sex", value);
  if (field == "full_name" && value.text.find(' ') == std::string::npos) return false;
  // A field's number may have been read as part of the name.
  return value.alphabetics() >= 2 && value.digits() <= 1;
}

}  // namespace idlens::ocr
