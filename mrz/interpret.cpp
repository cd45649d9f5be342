// The one interpreter of the layout tables.
#include <algorithm>
#include <utility>

#include "mrz/birth_century.h"
#include "mrz/check_digit.h"
#include "mrz/dates.h"
#include "mrz/document.h"
#include "mrz/national.h"
#include "mrz/states.h"
#include "mrz/text_fields.h"

namespace idlens::mrz {
namespace {

using std::chrono::year_month_day;

/// Codes on TD1 and TD2 cards that are no identity card's.
constexpr std::string_view kPermitCodes[] = {"AD", "AR", "AT", "C1", "C2", "CR",
                                             "IR", "IT", "IX", "RP", "RT", "TR"};
constexpr std::string_view kOtherCodes[] = {"CB", "IA", "ME", "VB"};

/// What a card that never expires holds for 9999-01-01 or 9999-12-31. It is not to be called expired in 1999.
constexpr std::string_view kNeverExpires[] = {"990101", "991231"};

/// Empty for a code that ICAO forbids and no issuer is known to use.
std::optional<std::string_view> card_kind(std::string_view code) {
  if (std::ranges::count(kPermitCodes, code) > 0) return "residence_permit";
  if (std::ranges::count(kOtherCodes, code) > 0) return "other";
  if (code[1] == 'V' || is_digit(code[1]) || code == "AI") return std::nullopt;
  if (code[0] == 'I' || code[0] == 'C') return "id_card";
  if (code[0] == 'A') return "other";
  return std::nullopt;
}

/// The rest of a number of over nine characters, which opens the optional data.
struct Overflow {
  Span rest;
  Span digit;
  Span remaining_data;
};

std::optional<Overflow> find_overflow(const Layout& layout, const Lines& lines) {
  const Span field = layout.overflow;
  if (field.length == 0) return std::nullopt;
  const CheckSpec& number_check = layout.checks.front();
  const bool number_is_full = text_at(lines, number_check.covers.front()).back() != kFiller;
  if (!number_is_full || text_at(lines, number_check.digit).front() != kFiller) return std::nullopt;
  const int length =
      static_cast<int>(std::min<std::size_t>(text_at(lines, field).find(kFiller), field.length));
  if (length < 2) return std::nullopt;
  return Overflow{{field.line, field.start, length - 1},
                  {field.line, field.start + length - 1, 1},
                  {field.line, field.start + length, field.length - length}};
}

class Interpreter {
 public:
  Interpreter(const Layout& layout, const Lines& lines, year_month_day today)
      : layout_(layout), lines_(lines), today_(today), overflow_(find_overflow(layout, lines)) {}

  Document run() && {
    document_.layout = &layout_;
    document_.kind = layout_.kind;
    // Room for the second name field and one that a national rule adds.
    document_.fields.reserve(layout_.fields.size() + 2);
    for (const FieldSpec& spec : layout_.fields) add_field(spec);
    document_.checks.reserve(layout_.checks.size());
    for (const CheckSpec& spec : layout_.checks) add_check(spec);
    warn_of_characters_out_of_class();
    apply_national_rules(lines_, document_);
    settle_birth_century(document_, today_);
    return std::move(document_);
  }

 private:
  void add_field(const FieldSpec& spec) {
    switch (spec.meaning) {
      case Meaning::kText:
        return add_text(spec);
      case Meaning::kDocumentCode:
        return add_code(spec);
      case Meaning::kDocumentNumber:
        return add_number(spec);
      case Meaning::kState:
        return add_state(spec);
      case Meaning::kSex:
        return add_sex(spec);
      case Meaning::kPastDate:
        return add_date(spec, DateRole::kPast);
      case Meaning::kExpiryDate:
        return add_date(spec, DateRole::kExpiry);
      case Meaning::kFullName:
      case Meaning::kNamePart:
        return add_name(spec, lines_, document_);
      case Meaning::kNothing:
        return;
    }
  }

  Field& add(std::string_view name, const Spans& spans) {
    return document_.fields.emplace_back(read_text(name, spans, lines_));
  }

  void add_text(const FieldSpec& spec) {
    const bool holds_overflow = overflow_ && spec.spans.front() == layout_.overflow;
    add(spec.name, holds_overflow ? Spans{overflow_->remaining_data} : spec.spans);
  }

  void add_code(const FieldSpec& spec) {
    const Field& field = add(spec.name, spec.spans);
    if (!layout_.kind.empty()) return;
    const auto kind = field.value ? card_kind(text_at(lines_, spec.spans.front())) : "other";
    document_.kind = kind.value_or("other");
    if (!kind) document_.warn(Oddity::kUnknownDocumentCode, spec.name);
  }

  void add_number(const FieldSpec& spec) {
    Field& field = add(spec.name, overflow_ ? Spans{spec.spans.front(), overflow_->rest} : spec.spans);
    // With its marker unread, nothing tells the rest of a long number from optional data.
    if (layout_.overflow.length > 0 && text_at(lines_, layout_.checks.front().digit).front() == kUnread &&
        text_at(lines_, layout_.overflow).front() != kFiller) {
      field.value.reset();
    }
  }

  void add_state(const FieldSpec& spec) {
    Field& field = add(spec.name, spec.spans);
    // A refugee's travel document may leave the nationality out.
    if (!field.value || (field.value->empty() && spec.name == "nationality")) return;
    field.value = std::string(canonical_state(*field.value));
    const bool left_aligned = text_at(lines_, spec.spans.front()).front() != kFiller;
    if (!left_aligned || !state_name(*field.value)) document_.warn(Oddity::kUnknownState, spec.name);
  }

  void add_sex(const FieldSpec& spec) {
    const char printed = text_at(lines_, spec.spans.front()).front();
    Field& field = document_.fields.emplace_back(Field{spec.name, std::nullopt, {spec.spans.front()}});
    if (allows(CharClass::kSex, printed)) field.value.emplace(1, printed == kFiller ? 'X' : printed);
  }

  void add_date(const FieldSpec& spec, DateRole role) {
    const std::string_view printed = text_at(lines_, spec.spans.front());
    Field& field = document_.fields.emplace_back(Field{spec.name, std::nullopt, {spec.spans.front()}});
    if (printed.find(kUnread) != std::string_view::npos) return;
    if (role == DateRole::kExpiry && layout_.name == "TD1" && std::ranges::count(kNeverExpires, printed) > 0)
      return;
    ZoneDate date = read_zone_date(printed, role, today_);
    field.value = std::move(date.iso);
    if (!date.possible) document_.warn(Oddity::kImpossibleDate, spec.name);
  }

  void add_check(const CheckSpec& spec) {
    if (overflow_ && &spec == &layout_.checks.front()) {
      const Span number = spec.covers.front();
      const auto holds_over = [&](const Spans& covers) {
        return verify({spec.name, overflow_->digit, covers}, lines_) == Verdict::kHolds;
      };
      const bool passed =
          holds_over({number, overflow_->rest}) ||
          (may_count_overflow_marker(document_) && holds_over({number, spec.digit, overflow_->rest}));
      document_.checks.push_back({spec.name, passed, overflow_->digit});
    } else {
      document_.checks.push_back({spec.name, verify(spec, lines_) == Verdict::kHolds, spec.digit});
    }
  }

  void warn_of_characters_out_of_class() {
    for (int line = 0; line < std::ssize(lines_); ++line) {
      const auto& classes = layout_.classes[line];
      const std::string_view text = lines_[line];
      for (int column = 0; column < std::ssize(text); ++column) {
        if (!allows(classes[column], text[column]) && text[column] != kUnread) {
          document_.warn(Oddity::kCharacterOutOfClass, name_at(line, column));
        }
      }
    }
  }

  [[nodiscard]] std::string_view name_at(int line, int column) const {
    for (const Field& field : document_.fields) {
      if (std::ranges::any_of(field.spans, [&](Span span) { return span.contains(line, column); })) {
        return field.name;
      }
    }
    for (const Check& check : document_.checks) {
      if (check.digit.contains(line, column)) return check.name;
    }
    return "padding";
  }

  const Layout& layout_;
  const Lines& lines_;
  year_month_day today_;
  std::optional<Overflow> overflow_;
  Document document_;
};

}  // namespace

Document interpret(const Layout& layout, const Lines& lines, year_month_day today) {
  return Interpreter(layout, lines, today).run();
}

}  // namespace idlens::mrz
