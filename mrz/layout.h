// The shapes of machine readable zones: which character may stand where, and what it means.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::mrz {

using Lines = std::vector<std::string>;

inline constexpr char kFiller = '<';
/// Stands for a character that is covered or outside the frame.
inline constexpr char kUnread = '?';
/// Between the surname and the given names.
inline constexpr std::string_view kSeparator = "<<";
/// Names hold at most two fillers in a row, so three begin their padding.
inline constexpr std::string_view kPadding = "<<<";

inline constexpr int kMaxLines = 3;
inline constexpr int kMaxWidth = 44;

constexpr bool is_letter(char character) { return character >= 'A' && character <= 'Z'; }
constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// Zero-based run of characters on one line.
struct Span {
  int line = 0;
  int start = 0;
  int length = 0;

  [[nodiscard]] constexpr int end() const { return start + length; }
  [[nodiscard]] constexpr bool contains(int at_line, int column) const {
    return at_line == line && column >= start && column < end();
  }
  constexpr bool operator==(const Span&) const = default;
};

inline std::string_view text_at(const Lines& lines, Span span) {
  return std::string_view(lines[span.line]).substr(span.start, span.length);
}

/// A few runs that are read as one text, held without allocation.
class Spans {
 public:
  constexpr Spans(std::initializer_list<Span> spans) {
    for (const Span& span : spans) spans_.at(size_++) = span;
  }

  [[nodiscard]] constexpr const Span* begin() const { return spans_.data(); }
  [[nodiscard]] constexpr const Span* end() const { return spans_.data() + size_; }
  [[nodiscard]] constexpr Span front() const { return spans_.front(); }
  [[nodiscard]] constexpr bool contains(int line, int column) const {
    bool found = false;
    for (const Span& span : *this) found = found || span.contains(line, column);
    return found;
  }

 private:
  std::array<Span, 4> spans_{};
  std::size_t size_ = 0;
};

/// What a position may hold. Every class also allows the filler.
enum class CharClass : std::uint8_t { kAlphanumeric, kLetter, kDigit, kSex, kFillerOnly };

constexpr bool allows(CharClass char_class, char character) {
  if (character == kFiller) return true;
  switch (char_class) {
    case CharClass::kAlphanumeric:
      return is_letter(character) || is_digit(character);
    case CharClass::kLetter:
      return is_letter(character);
    case CharClass::kDigit:
      return is_digit(character);
    case CharClass::kSex:
      return character == 'M' || character == 'F' || character == 'X';
    case CharClass::kFillerOnly:
      break;
  }
  return false;
}

/// How a field's characters become its value.
enum class Meaning : std::uint8_t {
  kText,
  kDocumentCode,
  kDocumentNumber,
  kState,
  kSex,
  kPastDate,
  kExpiryDate,
  kFullName,  ///< Surname, two fillers, given names: read as two fields.
  kNamePart,  ///< The surname or the given names alone.
  kNothing,   ///< No field: only narrows the class of its positions.
};

struct FieldSpec {
  std::string_view name;
  Meaning meaning;
  CharClass char_class;
  Spans spans;

  [[nodiscard]] constexpr bool is_name() const {
    return meaning == Meaning::kFullName || meaning == Meaning::kNamePart;
  }
};

struct CheckSpec {
  std::string_view name;
  Span digit;
  Spans covers;
  bool filler_when_blank = false;  ///< Over nothing but fillers, the digit may be a filler too.
};

/// The characters that tell a layout from others of its size. In a pattern, @ is any letter.
struct Opening {
  std::array<std::string_view, 2> patterns;  ///< Alternatives; the second may be empty.
  int line = 0;
};

/// Immutable, so any thread may use it.
struct Layout {
  std::string_view name;        ///< As the result gives it: "TD3", "FR-ID".
  std::span<const int> widths;  ///< Characters on each line.
  Opening opening;
  std::string_view kind;  ///< Empty where the document code decides it.
  std::span<const FieldSpec> fields;
  std::span<const CheckSpec> checks;
  Span overflow{};  ///< Where a number of over nine characters goes on; empty where it cannot.
  std::array<std::array<CharClass, kMaxWidth>, kMaxLines> classes{};  ///< Derived from the tables.
};

/// Every layout, national variants included. A variant stands before the layout that it narrows.
std::span<const Layout> layouts();

/// The layout that these lines have, by their lengths and opening characters; null when none does, or when
/// letters stand where it has its dates. Where kUnread hides the opening, the rest of the zone decides.
const Layout* identify_layout(const Lines& lines);

/// Whether a line begins as the layout's opening line does, with kUnread standing for anything.
bool may_open(const Layout& layout, std::string_view line);

/// Whether the digit positions hold mostly digits, as those of prose with the layout's widths do not.
bool has_digits_in_place(const Layout& layout, const Lines& lines);

/// Whether the text is as long as the last line of some layout.
bool is_full_line(std::string_view text);

/// Where the surname and given names stand, if on this line. They run to its end.
std::optional<Span> full_name_on(const Layout& layout, int line);

CharClass char_class_at(const Layout& layout, int line, int column);

}  // namespace idlens::mrz
