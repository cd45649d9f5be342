// The scans of a folder, among which the two sides of a card find each other by its number.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/json.h"

namespace idlens::server {

/// A scan is a line of `scan --json`. For one thread.
class Batch {
 public:
  /// As places in the batch. The front was read from its print alone, and the back has a zone or a barcode.
  struct Sides {
    std::size_t front;
    std::size_t back;
  };

  void add(const OrderedJson& scan);
  [[nodiscard]] OrderedJson at(std::size_t place) const;

  [[nodiscard]] std::vector<Sides> find_sides() const;
  /// `both` is the scan of the two files together. If it took them for one document, each gets its result,
  /// and names the other as `other_side`. If not, each keeps its own, and names the other as `at_odds_with`.
  void join(Sides sides, const OrderedJson& both);

 private:
  std::vector<std::string> scans_;  // As text, which takes a fraction of the memory.
  std::multimap<std::string, std::size_t> fronts_by_number_;
  std::map<std::string, std::size_t> first_back_by_number_;
};

}  // namespace idlens::server
