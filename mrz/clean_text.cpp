#include "mrz/clean_text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace idlens::mrz {
namespace {

constexpr char32_t kInvalid = U'\uFFFD';

/// One character as its writer meant it, and the bytes that spell it.
struct Token {
  char32_t character = 0;
  std::string_view source;
  bool escaped = false;
};

struct Escape {
  std::string_view spelling;  ///< In lower case; either case matches.
  char32_t character;
};

constexpr auto kEscapes = std::to_array<Escape>({
    {"&lt;", '<'},   {"&amp;lt;", '<'}, {"&#60;", '<'},  {"&#060;", '<'},  {"&#x3c;", '<'},
    {"%3c", '<'},    {"\\u003c", '<'},  {"\\x3c", '<'},  {"\\<", '<'},     {"&laquo;", U'«'},
    {"&nbsp;", ' '}, {"%20", ' '},      {"\\t", ' '},    {"\\n", '\n'},    {"\\r", '\n'},
    {"%0a", '\n'},   {"%0d", '\n'},     {"&#10;", '\n'}, {"&#13;", '\n'},  {"&#xa;", '\n'},
    {"&#xd;", '\n'}, {"&quot;", '"'},   {"\\\"", '"'},   {"<br />", '\n'},
});

/// Besides line ends, what sets a zone's lines off in JSON, CSV, tables and after a label.
constexpr std::u32string_view kBreaks = U"\n\r\v\f\u0085\u2028\u2029\"“”`:,;";
constexpr std::u32string_view kPunctuationBreaks = kBreaks.substr(kBreaks.find('"'));
/// Sets off the cells of a table, but is also what OCR makes of 1 and I.
constexpr char32_t kBar = '|';
/// Quoting marks, bullets and brackets, which are dropped at the ends of a line only.
constexpr std::u32string_view kWrapping = U">'‘’[](){}-•.";
constexpr std::u32string_view kSingleAngles = U"‹˂〈⟨〈❮≺﹤";
constexpr std::u32string_view kDoubleAngles = U"«≪《⟪";
/// Cyrillic, then Greek: OCR set to those languages returns them for Latin capitals.
constexpr std::u32string_view kTwins = U"АВЕКМНОРСТУХІЈЅΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";
constexpr std::string_view kLatinTwins = "ABEKMHOPCTYXIJSABEZHIKMNOPTYX";
static_assert(kTwins.size() == kLatinTwins.size());

bool is_among(char32_t character, std::u32string_view set) {
  return set.find(character) != std::u32string_view::npos;
}

utf8proc_category_t category_of(char32_t character) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(character));
}

bool is_blank(char32_t character) {
  const auto category = category_of(character);
  return character == '\t' || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CF;
}

/// The length of the HTML or XML tag, such as </pre> or <line_1>, that opens the text; zero if none does.
std::size_t tag_length(std::string_view text) {
  constexpr std::size_t kLongestTag = 32;
  if (text.front() != '<') return 0;
  const std::size_t close = text.substr(0, kLongestTag).find('>');
  if (close == std::string_view::npos || close < 2 || is_digit(text[1])) return 0;
  const auto is_tag_character = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '/' || byte == '_' || byte == '-';
  };
  return std::ranges::all_of(text.substr(1, close - 1), is_tag_character) ? close + 1 : 0;
}

Token next_token(std::string_view text) {
  if (const std::size_t length = tag_length(text)) return {'\n', text.substr(0, length), true};
  const auto same_letter = [](unsigned char byte, char lower) { return std::tolower(byte) == lower; };
  for (const Escape& escape : kEscapes) {
    const std::string_view source = text.substr(0, escape.spelling.size());
    if (text.front() == escape.spelling.front() && std::ranges::equal(source, escape.spelling, same_letter)) {
      return {escape.character, source, true};
    }
  }
  utf8proc_int32_t character = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  if (length <= 0) return {kInvalid, text.substr(0, 1)};
  return {static_cast<char32_t>(character), text.substr(0, length)};
}

/// The zone characters that this one stands for; empty for none.
std::string zone_spelling(char32_t character) {
  constexpr char32_t kFullWidthOffset = U'Ａ' - U'A';
  if (character >= U'！' && character <= U'～') character -= kFullWidthOffset;
  if (is_among(character, kSingleAngles)) return "<";
  if (is_among(character, kDoubleAngles)) return "<<";
  const auto upper = static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(character)));
  if (is_among(upper, kTwins)) return {kLatinTwins[kTwins.find(upper)]};
  if (upper < 0x80 && allows(CharClass::kAlphanumeric, static_cast<char>(upper)))
    return {static_cast<char>(upper)};
  return {};
}

std::string_view reason_for(const Token& token) {
  if (token.escaped) return "escape";
  return token.source.size() == 1 ? "lower_case" : "lookalike_symbol";
}

/// Punctuation and symbols are masks or noise and may be quoted. A letter may be part of a name.
std::string describe_foreign(const Token& token) {
  if (token.character == kInvalid) return "a byte that is not UTF-8";
  const auto category = category_of(token.character);
  if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_SO) {
    return "the character " + std::string(token.source);
  }
  return category == UTF8PROC_CATEGORY_CC ? "a control character" : "a letter or digit outside A-Z and 0-9";
}

CleanLine clean_line(std::span<const Token> tokens) {
  const auto is_trimmed = [](const Token& token) {
    return is_blank(token.character) || is_among(token.character, kWrapping);
  };
  while (!tokens.empty() && is_trimmed(tokens.front())) tokens = tokens.subspan(1);
  while (!tokens.empty() && is_trimmed(tokens.back())) tokens = tokens.first(tokens.size() - 1);

  CleanLine line;
  bool after_blank = false;
  for (const Token& token : tokens) {
    const int position = static_cast<int>(line.text.size()) + 1;
    if (is_blank(token.character)) {
      if (!after_blank) line.edits.push_back({0, position, " ", "", "space"});
      after_blank = true;
      continue;
    }
    std::string spelling = zone_spelling(token.character);
    if (spelling.empty()) {
      spelling = kUnread;
      if (line.first_foreign.empty()) line.first_foreign = describe_foreign(token);
    } else if (spelling != token.source) {
      line.edits.push_back({0, position, std::string(token.source), spelling, reason_for(token)});
    }
    if (after_blank && is_letter(line.text.back()) && is_letter(spelling.front())) line.joins_words = true;
    after_blank = false;
    line.text += spelling;
  }
  return line;
}

/// Labels such as "Line 2" must go, or they would stand between the lines that they label. So must a
/// sentence, which would pass for a name if it had as many letters as the line.
bool could_be_zone_line(const CleanLine& line) {
  constexpr std::size_t kFullLine = 30;
  constexpr int kManyDigits = 5;
  return line.text.find(kFiller) != std::string::npos ||
         (line.text.size() >= kFullLine && !line.joins_words) ||
         std::ranges::count_if(line.text, is_digit) >= kManyDigits;
}

/// A Swiss licence's first line without its fillers, which only the line after it tells from a label.
bool is_bare_first_line(std::string_view text, std::string_view next) {
  constexpr std::size_t kLength = 7;
  const auto opens_second_line = [&](const Layout& layout) {
    return layout.opening.line == 1 && may_open(layout, next);
  };
  return text.size() == kLength && is_digit(text[kLength - 2]) &&
         std::ranges::any_of(layouts(), opens_second_line);
}

/// Whether cleaned text is as long as a full line of a zone, or as several run together.
bool is_whole(const CleanLine& line) { return line.text.size() > kMaxWidth || is_full_line(line.text); }

std::vector<CleanLine> cells_between(char32_t mark, std::span<const Token> tokens) {
  std::vector<CleanLine> cells;
  for (auto start = tokens.begin();; ++start) {
    const auto end = std::ranges::find(start, tokens.end(), mark, &Token::character);
    cells.push_back(clean_line({std::exchange(start, end), end}));
    if (end == tokens.end()) return cells;
  }
}

/// The cells of a spreadsheet's or a table's row, or one line where its tabs are spaces and its bars stand
/// for characters. To split there would cut a name, and its remainder would pass for the whole.
std::vector<CleanLine> clean_cells(std::span<const Token> tokens) {
  std::vector<CleanLine> cells = cells_between('\t', tokens);
  if (cells.size() == 1 && cells.front().first_foreign.empty()) return cells;
  const auto is_zone_line = [](const CleanLine& cell) {
    return cell.first_foreign.empty() && is_whole(cell);
  };
  if (std::ranges::any_of(cells, is_zone_line)) return cells;
  cells = cells_between(kBar, tokens);
  const auto is_spaced_bar = [](const Token& token, const Token& next) {
    return token.character == kBar && is_blank(next.character);
  };
  const bool spaced = std::ranges::adjacent_find(tokens, is_spaced_bar) != tokens.end();
  const bool framed = cells.front().text.empty() && cells.back().text.empty();
  if (cells.size() == 1 || spaced || framed) return cells;
  CleanLine line = clean_line(tokens);
  if (line.text.size() != kMaxWidth && std::ranges::any_of(cells, is_whole)) return cells;
  return {std::move(line)};
}

}  // namespace

std::vector<CleanLine> clean_text(std::string_view text) {
  std::vector<CleanLine> lines;
  std::vector<Token> tokens;
  CleanLine passed_over;
  bool after_word = false;
  const auto end_line = [&] {
    for (CleanLine& line : clean_cells(tokens)) {
      line.follows_word = after_word;
      after_word = !line.text.empty() && !is_digit(line.text.back());
      if (could_be_zone_line(line)) {
        CleanLine before = std::exchange(passed_over, {});
        if (is_bare_first_line(before.text, line.text)) lines.push_back(std::move(before));
        lines.push_back(std::move(line));
      } else if (!line.text.empty()) {
        passed_over = std::move(line);
      }
    }
    tokens.clear();
  };
  while (!text.empty()) {
    const Token token = next_token(text);
    text.remove_prefix(token.source.size());
    if (is_among(token.character, kBreaks)) {
      end_line();
      after_word = after_word && is_among(token.character, kPunctuationBreaks);
    } else {
      tokens.push_back(token);
    }
  }
  end_line();
  return lines;
}

}  // namespace idlens::mrz
