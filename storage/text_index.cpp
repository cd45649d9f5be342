#include "storage/text_index.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <set>
#include <sstream>

namespace idlens::storage {
namespace {

/// A manual seldom asks questions, so by their rarity the first of these would outweigh what a question is
/// about. The rest are in every text, and choosing a snippet takes time in the square of its matches.
constexpr auto kIgnoredWords = std::to_array<std::string_view>(
    {"how",  "what",  "why", "when", "where", "which", "who",  "do", "does", "can", "i",  "my",
     "work", "works", "a",   "an",   "the",   "and",   "or",   "is", "are",  "be",  "it", "its",
     "that", "of",    "on",  "in",   "to",    "for",   "with", "as", "at",   "by"});

/// Each word once and in quotes, so that none is taken for an FTS5 operator. `image_path` becomes a phrase.
std::string any_word_of(std::string_view query) {
  std::string plain(query);
  std::ranges::transform(plain, plain.begin(), [](unsigned char byte) {
    return byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0 ? std::tolower(byte) : ' ';
  });
  std::istringstream words(plain);
  std::string expression = "\"\"";
  for (const std::string& word : std::set<std::string>(std::istream_iterator<std::string>(words), {})) {
    if (std::ranges::find(kIgnoredWords, word) == kIgnoredWords.end()) expression += " OR \"" + word + '"';
  }
  return expression;
}

}  // namespace

TextIndex::TextIndex() : database_(":memory:") {
  database_.run_script(
      "CREATE VIRTUAL TABLE texts USING fts5(page UNINDEXED, title, text, tokenize = porter)");
}

void TextIndex::add(std::string_view page, std::string_view title, std::string_view text) {
  const std::lock_guard lock(mutex_);
  database_.run("INSERT INTO texts VALUES ($1, $2, $3)", {page, title, text});
}

std::vector<TextIndex::Hit> TextIndex::search(std::string_view query, int at_most) {
  const std::lock_guard lock(mutex_);
  const std::string expression = any_word_of(query);
  // A word counts five times in a title. bm25 is lower for a better match. Sorted by `rank`, only the rows
  // that are returned get a snippet.
  const sql::Rows rows = database_.run(
      "SELECT page, title, snippet(texts, 2, '', '', '...', 48), -100 * rank "
      "FROM texts WHERE texts MATCH $1 AND rank MATCH 'bm25(0, 5, 1)' ORDER BY rank LIMIT $2",
      {expression, at_most});
  std::vector<Hit> hits;
  for (const sql::Row& row : rows) {
    hits.push_back({row[0].bytes, row[1].bytes, row[2].bytes, static_cast<double>(row[3].integer) / 100});
  }
  return hits;
}

}  // namespace idlens::storage
