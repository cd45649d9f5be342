#include "mrz/text_fields.h"

#include <algorithm>
#include <utility>

namespace idlens::mrz {
namespace {

constexpr auto kNowhere = std::string_view::npos;

Span without_padding(Span span, const Lines& lines) {
  const std::string_view text = text_at(lines, span);
  const auto first = text.find_first_not_of(kFiller);
  if (first == kNowhere) return {span.line, span.start, 0};
  const auto length = text.find_last_not_of(kFiller) - first + 1;
  return {span.line, span.start + static_cast<int>(first), static_cast<int>(length)};
}

/// The part of a name before its unread characters, if it had ended by then; otherwise all of it.
Span without_unread_padding(Span span, std::string_view ending, const Lines& lines) {
  const std::string_view text = text_at(lines, span);
  const auto unread = text.find(kUnread);
  if (unread != kNowhere && text.substr(0, unread).ends_with(ending)) span.length = static_cast<int>(unread);
  return span;
}

bool has_text_in_padding(std::string_view name) {
  const auto padding = name.find(kPadding, name.find_first_not_of(kFiller));
  return padding != kNowhere && name.find_first_not_of("<?", padding) != kNowhere;
}

void add_full_name(Span span, const Lines& lines, Document& document) {
  const std::string_view text = text_at(lines, span);
  const auto separator = text.find(kSeparator);
  const int surname_length = static_cast<int>(std::min(separator, text.size()));
  const Span surname{span.line, span.start, surname_length};
  document.fields.push_back(read_text("surname", {surname}, lines));

  // The separator is left in, so that "<<<?" reads as no given names and "<<?" as unread ones.
  const Span rest{span.line, surname.end(), span.length - surname_length};
  const bool opens_with_name = text_at(lines, rest).find_first_not_of(kFiller) == kSeparator.size() &&
                               text[separator + kSeparator.size()] != kUnread;
  const Span given = without_unread_padding(rest, opens_with_name ? kSeparator : kPadding, lines);
  Field given_names = read_text("given_names", {given}, lines);
  // Unread characters in the surname may hide the true separator.
  if (!document.fields.back().value && given_names.spans.empty()) given_names.value.reset();
  document.fields.push_back(std::move(given_names));
}

}  // namespace

Field read_text(std::string_view name, const Spans& spans, const Lines& lines) {
  Field field{name, std::string(), {}};
  std::string& value = *field.value;
  for (const Span& padded : spans) {
    const Span span = without_padding(padded, lines);
    if (span.length == 0) continue;
    field.spans.push_back(span);
    value.append(text_at(lines, span));
  }
  if (value.find(kUnread) != kNowhere) {
    field.value.reset();
  } else if (value.find(kFiller) != kNowhere) {
    const auto both_fillers = [](char left, char right) { return left == kFiller && right == kFiller; };
    value.erase(std::unique(value.begin(), value.end(), both_fillers), value.end());
    std::ranges::replace(value, kFiller, ' ');
  }
  return field;
}

void add_name(const FieldSpec& spec, const Lines& lines, Document& document) {
  const Span span = spec.spans.front();
  if (spec.meaning == Meaning::kFullName) {
    add_full_name(span, lines, document);
  } else {
    document.fields.push_back(read_text(spec.name, {without_unread_padding(span, kPadding, lines)}, lines));
  }
  const std::string_view text = text_at(lines, span);
  if (has_text_in_padding(text)) {
    document.warn(Oddity::kTextInNamePadding, document.fields.back().name);
  } else if (text.back() != kFiller && text.back() != kUnread) {
    document.name_may_be_truncated = true;
  }
}

}  // namespace idlens::mrz
