#include "server/cli/batch.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "server/cli/triage.h"

namespace idlens::server {
namespace {

/// However sure it is, and without the dashes and spaces that only the print has. Empty when there is none.
std::string number_of(const OrderedJson& scan) {
  for (const OrderedJson& field : scan["fields"]) {
    if (field["name"] != "document_number") continue;
    std::string number = field["value"];
    std::erase_if(number, [](unsigned char each) { return std::isalnum(each) == 0; });
    return number;
  }
  return "";
}

}  // namespace

void Batch::add(const OrderedJson& scan) {
  const std::size_t place = scans_.size();
  scans_.push_back(to_text(scan));
  if (scan.contains("error") || scan["meta"]["status"] != "recognized" || !scan["retake"].is_null()) return;
  std::string number = number_of(scan);
  if (number.empty()) return;
  if (is_read_from_print_alone(scan)) {
    fronts_by_number_.emplace(std::move(number), place);
  } else {
    first_back_by_number_.emplace(std::move(number), place);
  }
}

OrderedJson Batch::at(std::size_t place) const { return OrderedJson::parse(scans_.at(place)); }

std::vector<Batch::Sides> Batch::find_sides() const {
  std::vector<Sides> sides;
  for (const auto& [number, front] : fronts_by_number_) {
    const auto back = first_back_by_number_.find(number);
    if (back != first_back_by_number_.end()) sides.push_back({front, back->second});
  }
  return sides;
}

void Batch::join(Sides sides, const OrderedJson& both) {
  if (both.contains("error")) return;
  const OrderedJson front = at(sides.front);
  const OrderedJson back = at(sides.back);
  const bool are_at_odds =
      both["other_documents"].size() > front["other_documents"].size() + back["other_documents"].size();
  const auto change = [&](std::size_t place, OrderedJson scan, const OrderedJson& other) {
    // Of several fronts, the back goes with the first.
    if (!are_at_odds && scan.contains("other_side")) return;
    const OrderedJson file = scan["file"];
    if (!are_at_odds) scan.update(both);
    scan["file"] = file;
    scan[are_at_odds ? "at_odds_with" : "other_side"] = other["file"];
    scans_.at(place) = to_text(scan);
  };
  change(sides.front, front, back);
  change(sides.back, back, front);
}

}  // namespace idlens::server
