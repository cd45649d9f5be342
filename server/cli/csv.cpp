#include "server/cli/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "mrz/dates.h"
#include "server/cli/terminal.h"

namespace idlens::server {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// A spreadsheet shows a longer number as 1.23457E+11, and saves it so.
constexpr std::size_t kMostPlainDigits = 11;

struct Column {
  std::string_view name;
  const char* place;  ///< A JSON pointer into the scan; null for the entry of that name in `fields`.
};

constexpr std::array kColumns = {
    Column{"file", "/file"},
    Column{"action", "/triage/action"},
    Column{"why", "/triage/why"},
    Column{"status", "/meta/status"},
    Column{"confidence", "/meta/confidence"},
    Column{"mrz_status", "/mrz/status"},
    Column{"mrz_reason", "/mrz/reason"},
    Column{"kind", "/document/kind"},
    Column{"country", "/document/country"},
    Column{"issuing_state", "/document/issuing_state"},
    Column{"document_number", "/document/number"},
    Column{"surname", "/holder/surname"},
    Column{"given_names", "/holder/given_names"},
    Column{"birth_date", "/holder/birth_date"},
    Column{"sex", "/holder/sex"},
    Column{"nationality", "/holder/nationality"},
    Column{"issue_date", "/document/issue_date"},
    Column{"expiry_date", "/document/expiry_date"},
    Column{"is_expired", "/document/is_expired"},
    Column{"personal_number", nullptr},
    Column{"place_of_birth", nullptr},
    Column{"address", nullptr},
    Column{"authority", nullptr},
    Column{"authenticity", "/authenticity/overall"},
    Column{"findings", "/triage/findings"},
    Column{"retake", "/retake/message"},
    Column{"error", "/error/message"},
    Column{"in_doubt", "/triage/in_doubt"},
    Column{"same_document_as", "/triage/same_document_as"},
    Column{"other_side", "/other_side"},
};

bool opens_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  constexpr std::array kSigns = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(kSigns, [&](const char* sign) { return text.starts_with(sign); });
}

/// Whether it could be taken for a number, a time or a day, and then be shown as something else.
bool would_be_changed(std::string_view text) {
  if (text.find_first_of("0123456789") == kNowhere || mrz::parse_iso_date(text)) return false;
  if (text.find_first_not_of("0123456789") == kNowhere)
    return text[0] == '0' || text.size() > kMostPlainDigits;
  const bool has_only_marks_of_numbers = text.find_first_not_of("0123456789 .,:/+-()%$Ee") == kNowhere;
  return has_only_marks_of_numbers && text[0] != 'E' && text[0] != 'e';
}

/// Like `document` and `holder`, a row holds only what was read with high confidence.
OrderedJson value_in(const OrderedJson& scan, const Column& column) {
  if (column.place != nullptr) {
    const OrderedJson::json_pointer place(column.place);
    if (scan.contains(place)) return scan[place];
    return column.name == "status" ? scan["error"]["code"] : OrderedJson();
  }
  for (const OrderedJson& field : scan.value("fields", OrderedJson::array())) {
    if (field["name"] == column.name && field["confidence"] == "high") return field["value"];
  }
  return {};
}

std::string line_of(const std::vector<std::string>& cells) {
  return fmt::format("{}\r\n", fmt::join(cells, ","));
}

}  // namespace

std::string csv_cell(std::string_view text) {
  const std::string plain = printable(text);
  std::string cell = opens_formula(plain) || would_be_changed(plain) ? "'" : "";
  for (std::size_t i = 0; i < plain.size(); ++i) {
    cell.append(plain[i] == '"' ? 2 : 1, plain[i]);
    // Where the decimal mark is a comma, a spreadsheet starts a cell at each semicolon.
    if (plain[i] == ';' && opens_formula(std::string_view(plain).substr(i + 1))) cell += '\'';
  }
  return cell.find_first_of(",;\"") == kNowhere ? cell : fmt::format("\"{}\"", cell);
}

std::string csv_heading() {
  std::vector<std::string> names(kColumns.size());
  std::ranges::transform(kColumns, names.begin(), &Column::name);
  return fmt::format("\xEF\xBB\xBF{}", line_of(names));
}

std::string csv_row(OrderedJson scan, const Triage& triage) {
  scan["triage"] = {{"action", kActionNames.at(static_cast<std::size_t>(triage.action))},
                    {"why", triage.why},
                    {"findings", triage.findings},
                    {"in_doubt", triage.in_doubt},
                    {"same_document_as", triage.same_document_as}};
  std::vector<std::string> cells(kColumns.size());
  std::ranges::transform(kColumns, cells.begin(), [&](const Column& column) {
    const OrderedJson value = value_in(scan, column);
    if (value.is_string()) return csv_cell(value.get_ref<const std::string&>());
    return value.is_null() ? std::string() : to_text(value);
  });
  return line_of(cells);
}

}  // namespace idlens::server
