#include <algorithm>

#include "ocr/print/ties.h"

namespace idlens::ocr {
namespace {

/// Words of a field, as against a height, a serial number or a scrap of the background.
bool is_wording(const Phrase& value) {
  return !value.date && value.alphabetics() >= 3 && value.alphabetics() > value.digits() &&
         !suits("sex", value) && doubt_of(value.letters) < 0.25F * value.letters.size();
}

/// "ANYTOWN, NY 12345" or "OTTAWA ON K1A 0B1".
bool ends_an_address(const Phrase& value) {
  std::string shape = value.text;
  for (char& sign : shape) sign = mrz::is_digit(sign) ? '9' : sign >= 'a' ? 'a' : ' ';
  shape.erase(std::unique(shape.begin(), shape.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
              shape.end());
  return shape.find("aa 99999") != std::string::npos || shape.find(" aa a9a") != std::string::npos ||
         (shape.find("a aaa ") != std::string::npos && value.text.find(',') != std::string::npos &&
          value.digits() > 2);
}

/// The free lines of words over a value, from the top down.
std::vector<const Phrase*> names_above(const Ties& ties, const Phrase& value, std::size_t most,
                                       float most_capitals) {
  std::vector<const Phrase*> lines;
  for (const Phrase* line = ties.in_column_of(value, -1, most_capitals);
       line != nullptr && lines.size() < most && suits("surname", *line);
       line = ties.in_column_of(*line, -1, most_capitals)) {
    if (std::abs(std::log(line->cap() / value.cap())) > 0.4F) break;
    lines.insert(lines.begin(), line);
  }
  return lines;
}

/// The surname comes first, and the given names on the last line.
void tie_names(Ties& ties, std::vector<const Phrase*> lines) {
  if (lines.size() < 2) return;
  if (ties.is_free(*lines.back())) ties.tie("given_names", lines.back(), Grounds::kPosition);
  lines.pop_back();
  if (std::ranges::all_of(lines, [&](const Phrase* line) { return ties.is_free(*line); }))
    ties.tie("surname", lines, Grounds::kPosition);
}

void tie_north_american(Ties& ties) {
  const auto last = std::ranges::find_if(ties.page.values, ends_an_address);
  if (last == ties.page.values.end()) return;
  std::vector<const Phrase*> address{&*last};
  const auto starts_with_number = [](const Phrase& line) {
    return mrz::is_digit(line.text.front()) || line.text.starts_with("p");
  };
  do {
    const Phrase* above = ties.in_column_of(*address.front(), -1, 2.4F);
    if (above == nullptr || above->digits() == 0 || above->date || above == ties.value_of("given_names"))
      break;
    address.insert(address.begin(), above);
  } while (address.size() < 3 && !starts_with_number(*address.front()));
  if (address.size() < 2) return;
  ties.fields.erase("address");
  ties.tie("address", address, Grounds::kLabel);
  tie_names(ties, names_above(ties, *address.front(), 2, 2.8F));
}

void tie_european_licence(Ties& ties) {
  const auto tie_words = [&](std::string_view field, const Phrase* value, std::size_t most_lines) {
    if (value != nullptr && ties.is_free(*value) && is_wording(*value))
      ties.tie(field, ties.with_continuation(value, most_lines), Grounds::kPosition);
  };
  if (const Phrase* birth = ties.value_of("birth_date")) {
    tie_names(ties, names_above(ties, *birth, 3, 3.8F));
    tie_words("place_of_birth", ties.right_of(*birth, 8), 1);
  }
  const Phrase* issue = ties.value_of("issue_date");
  if (issue == nullptr) return;
  tie_words("authority", ties.right_of(*issue, 8), 2);
  tie_words("authority", ties.in_column_of(*issue, 1, 2.4F), 2);
  ties.tie("document_number", ties.first_free([&](const Phrase& value) {
    return suits("document_number", value) && value.y > issue->y &&
           std::abs(value.left - issue->left) < 3 * value.cap();
  }),
           Grounds::kPosition);
}

/// A card's number is its one long code, and has letters where a personal number has none. Six digits alone
/// are the chip's access number.
void tie_card_number(Ties& ties) {
  for (const int least_letters : {1, 0}) {
    ties.tie("document_number", ties.first_free([&](const Phrase& value) {
      const int signs = value.digits() + value.alphabetics();
      return suits("document_number", value) && value.alphabetics() >= least_letters &&
             2 * value.digits() >= signs && signs >= 8 && doubt_of(value.letters) < 1.5F &&
             value.line->ink > 0.7F * ties.value_of("birth_date")->line->ink;
    }),
             Grounds::kPosition);
  }
}

/// A card's names are the first two lines of words, one under the other, above the birth date.
void tie_card_names(Ties& ties) {
  const Phrase& birth = *ties.value_of("birth_date");
  const auto may_be_name = [&](const Phrase& value) {
    return is_wording(value) && suits("surname", value) && value.y < birth.y &&
           value.cap() > 0.85F * birth.cap() && value.cap() < 1.5F * birth.cap();
  };
  const auto name_under = [&](const Phrase& above) {
    return ties.first_free([&](const Phrase& value) {
      const float drop = above.drop_to(value) / birth.cap();
      return may_be_name(value) && drop > 1 && drop < 5 && std::abs(value.left - above.left) < birth.cap();
    });
  };
  const Phrase* given = ties.value_of("given_names");
  ties.tie("surname", ties.first_free([&](const Phrase& value) {
    return may_be_name(value) &&
           (given == nullptr ? name_under(value) != nullptr
                             : value.y < given->y && std::abs(value.left - given->left) < birth.cap());
  }),
           Grounds::kPosition);
  if (ties.fields.contains("surname"))
    ties.tie("given_names", name_under(*ties.fields.at("surname").lines.back()), Grounds::kPosition);
}

}  // namespace

void tie_by_passport_order(Ties& ties) {
  const Phrase* birth = ties.value_of("birth_date");
  const Phrase* issue = ties.value_of(ties.fields.contains("issue_date") ? "issue_date" : "expiry_date");
  const Phrase* date = issue != nullptr ? issue : birth;
  if (date == nullptr) return;
  const float cap = ties.page.value_cap;
  const auto tie_first = [&](std::string_view field, std::size_t most_lines, const Ties::Test& is_in_place) {
    const Phrase* first = ties.first_free([&](const Phrase& value) {
      return is_wording(value) && std::abs(std::log(value.cap() / date->cap())) < 0.22F &&
             value.line->ink > 0.7F * date->line->ink && is_in_place(value);
    });
    ties.tie(field, ties.with_continuation(first, most_lines), Grounds::kPosition);
  };
  const auto is_before_issue = [&](const Phrase& value) {
    return issue == nullptr || value.drop_to(*issue) > 0.6F * cap;
  };
  if (birth != nullptr) {
    // The nationality may share the row of the birth date.
    tie_first("place_of_birth", 2, [&](const Phrase& value) {
      return birth->drop_to(value) > 0.6F * cap && is_before_issue(value);
    });
    tie_first("place_of_birth", 2, [&](const Phrase& value) { return birth->is_on_row_of(value); });
  } else if (const Phrase* sex = ties.value_of("sex")) {
    tie_first("place_of_birth", 2, [&](const Phrase& value) { return sex->is_on_row_of(value); });
  }
  tie_first("authority", 3, [&](const Phrase& value) { return !is_before_issue(value); });
}

void tie_by_card_order(Ties& ties) {
  const bool is_american = is_north_american(ties.page);
  if (is_american) tie_north_american(ties);
  if (!is_american && ties.page.kind == "driver_license") tie_european_licence(ties);
  if (ties.value_of("birth_date") == nullptr) return;
  tie_card_number(ties);
  if (!is_american && ties.value_of("full_name") == nullptr) tie_card_names(ties);
}

}  // namespace idlens::ocr
