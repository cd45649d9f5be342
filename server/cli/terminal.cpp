#include "server/cli/terminal.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

namespace idlens::server {
namespace {

constexpr std::string_view kRowFormat = "{:<20} {:<16} {:<5} {:<15} {:<30} {:<10} {:<10} {}\n";

std::string cell(const OrderedJson& value) {
  return value.is_string() ? printable(value.get_ref<const std::string&>()) : "-";
}

std::string verdict(const OrderedJson& result) {
  const OrderedJson& mrz = result["mrz"];
  if (mrz["status"] == "passed") return "passed";
  return mrz["reason"].is_null() ? cell(result["meta"]["status"]) : cell(mrz["reason"]);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are control characters too: in UTF-8, C2 80 to C2 9F.
    const bool is_c1 = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (is_c1) ++i;
    shown += is_c1 || byte < 0x20 || byte == 0x7F ? '?' : text[i];
  }
  return shown;
}

int fail(std::string_view message) {
  std::cerr << fmt::format("idlens: {}\n", message);
  return EXIT_FAILURE;
}

std::string table_heading() {
  return fmt::format(kRowFormat, "RESULT", "KIND", "STATE", "NUMBER", "NAME", "BORN", "EXPIRES", "FILE");
}

std::string table_row(const OrderedJson& scan) {
  if (scan.contains("error"))
    return fmt::format(kRowFormat, "error", "-", "-", "-", "-", "-", "-", cell(scan["file"]));
  const OrderedJson& document = scan["document"];
  const OrderedJson& holder = scan["holder"];
  std::string row =
      fmt::format(kRowFormat, verdict(scan), cell(document["kind"]), cell(document["issuing_state"]),
                  cell(document["number"]), cell(holder["full_name"]), cell(holder["birth_date"]),
                  cell(document["expiry_date"]), cell(scan["file"]));
  if (!scan["retake"].is_null()) row += fmt::format("  Retake: {}\n", cell(scan["retake"]["message"]));
  for (const OrderedJson& check : scan["authenticity"]["checks"]) {
    if (check["result"] == "fail") row += fmt::format("  Failed: {}\n", cell(check["detail"]));
    if (check["result"] == "warn") row += fmt::format("  Warning: {}\n", cell(check["detail"]));
  }
  return row;
}

std::string error_line(const OrderedJson& scan) {
  return fmt::format("{}: {}", cell(scan["file"]), cell(scan["error"]["message"]));
}

std::string field_list(const OrderedJson& result) {
  std::string text;
  const auto add_line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:<18} {}\n", label, value);
  };
  add_line("result", verdict(result));
  add_line("layout", cell(result["mrz"]["layout"]));
  add_line("kind", cell(result["document"]["kind"]));
  for (const OrderedJson& field : result["fields"]) add_line(cell(field["name"]), cell(field["value"]));
  for (const OrderedJson& check : result["mrz"]["checks"]) {
    if (check["passed"] == false) add_line("failed check", cell(check["name"]));
  }
  for (const OrderedJson& check : result["authenticity"]["checks"]) {
    if (check["result"] == "warn") add_line("warning", cell(check["detail"]));
  }
  for (const OrderedJson& repair : result["mrz"]["corrections"]) {
    add_line("corrected", fmt::format("line {}, position {}: '{}' to '{}' ({})", repair["line"].get<int>(),
                                      repair["position"].get<int>(), cell(repair["from"]), cell(repair["to"]),
                                      cell(repair["reason"])));
  }
  return text;
}

}  // namespace idlens::server
