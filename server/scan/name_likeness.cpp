#include "server/scan/name_likeness.h"

#include <algorithm>
#include <array>
#include <utility>

#include "mrz/transliteration.h"

namespace idlens::server {
namespace {

/// Titles, suffixes, and the words that introduce a maiden or married name.
constexpr auto kNotNames =
    std::to_array<std::string_view>({"DR", "PROF", "ING", "MAG", "MR", "MRS", "MS", "MISS", "SIR", "JR", "SR",
                                     "II", "III", "IV", "GEB", "NEE", "EP", "EPOUSE"});

struct Word {
  std::string written;
  std::string plain;  ///< The same for MÜLLER, MUELLER, MULLER and MUXXLLER.
  bool may_be_cut;
};

using Words = std::vector<Word>;

std::string plain_spelling(std::string folded) {
  std::ranges::replace(folded, '0', 'O');
  std::erase_if(folded, [](char each) { return !mrz::is_letter(each) && each != '?'; });
  for (const std::string_view spelling : {"UXX", "NXX", "AA", "AE", "OE", "UE"}) {
    for (auto at = folded.find(spelling); at != std::string::npos; at = folded.find(spelling, at)) {
      folded.erase(at + 1, spelling.size() - 1);
    }
  }
  return folded;
}

Words words_of(const Account& account, const ocr::ReadField& field) {
  // Cards and barcodes cut a long name short too, and do not show that they have.
  constexpr std::size_t kLongName = 12;
  const std::string& name = field.value;
  const bool end_may_be_cut = account.source != Source::kZone && name.size() >= kLongName;
  Words words;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_of(" -,./()", start), name.size());
    std::string written = name.substr(start, end - start);
    const std::string folded = mrz::fold_to_ascii(written);
    std::string plain = plain_spelling(folded);
    if (!plain.empty() && std::ranges::find(kNotNames, folded) == kNotNames.end()) {
      const bool may_be_cut =
          account.name_may_be_truncated || plain.size() == 1 || (end_may_be_cut && end == name.size());
      words.push_back({std::move(written), std::move(plain), may_be_cut});
    }
    start = end + 1;
  }
  return words;
}

Words whole_name(const Account& account) {
  Words words;
  for (const ocr::ReadField& field : account.fields) {
    if (is_name_field(field.name)) std::ranges::move(words_of(account, field), std::back_inserter(words));
  }
  return words;
}

bool is_written_as(const Word& word, const Word& other) {
  return word.plain == other.plain || (other.may_be_cut && word.plain.starts_with(other.plain)) ||
         mrz::name_matches(word.written, other.written, other.may_be_cut);
}

bool are_all_in(const Words& words, const Words& name) {
  return std::ranges::all_of(words, [&](const Word& word) {
    return std::ranges::any_of(
        name, [&](const Word& other) { return is_written_as(word, other) || is_written_as(other, word); });
  });
}

/// For names that differ only in where their spaces fall.
Word joined(const Words& words) {
  Word all{"", "", words.back().may_be_cut && words.back().plain.size() > 1};
  for (const Word& word : words) {
    all.written += word.written;
    all.plain += word.plain;
  }
  all.plain = plain_spelling(all.plain);
  return all;
}

bool has_latin_word(const Words& words) {
  return std::ranges::any_of(words, [](const Word& word) { return mrz::is_latin(word.written); });
}

}  // namespace

Likeness likeness_of_names(Claim a, Claim b) {
  const Words first = words_of(a.account, a.field);
  const Words second = words_of(b.account, b.field);
  if (first.empty() || second.empty()) return Likeness::kUnknown;
  if (a.field.value == b.field.value || mrz::name_matches(a.field.value, b.field.value, false) ||
      mrz::name_matches(b.field.value, a.field.value, false)) {
    return Likeness::kSame;
  }
  if (is_written_as(joined(first), joined(second)) || is_written_as(joined(second), joined(first)) ||
      are_all_in(first, whole_name(b.account)) || are_all_in(second, whole_name(a.account))) {
    return Likeness::kAlike;
  }
  // From another script, a holder may choose a spelling that follows no table.
  return has_latin_word(first) == has_latin_word(second) ? Likeness::kDifferent : Likeness::kUnknown;
}

}  // namespace idlens::server
