// Two sets of accounts held against each other, field by field.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "server/scan/account.h"

namespace idlens::server {

/// Where a field is given several times, the last of these that any pair reaches is its outcome.
enum class Agreement : std::uint8_t {
  kNotCompared,
  kDoubted,  ///< They differ, but one was read with only medium confidence.
  kDiffers,  ///< They differ, and both were read with high confidence.
  kAgrees,
};

class Comparison {
 public:
  Comparison() = default;
  Comparison(const Accounts& first, const Accounts& second);

  [[nodiscard]] Agreement of(std::string_view field) const;
  /// Whether they agree letter for letter, with no allowance made.
  [[nodiscard]] bool is_same(std::string_view field) const { return same_.contains(field); }
  [[nodiscard]] std::vector<std::string_view> fields_that(Agreement agreement) const;
  /// Takes in another pair's outcomes. Here a difference outweighs an agreement.
  void add(const Comparison& other);

 private:
  void compare(std::string_view name, const Account& first, const Account& second);

  std::map<std::string_view, Agreement> outcomes_;
  std::set<std::string_view> same_;
};

}  // namespace idlens::server
