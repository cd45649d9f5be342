// The content of the barcode on a US or Canadian licence or ID card (AAMVA, every version) to fields.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::mrz {

inline constexpr std::size_t kLongestAamvaValue = 200;  ///< In bytes.

struct AamvaField {
  std::string_view name;  ///< As the result gives it: "surname", "birth_date".
  std::string value;      ///< UTF-8, not empty, with no control character. Dates are ISO; sex is M, F or X.
  bool certain = true;    ///< False where it rests on a rule that some issuers break.
};

struct AamvaRecord {
  std::string_view kind;           ///< driver_license or id_card; empty when the record does not say.
  std::vector<AamvaField> fields;  ///< At most one of each name.
};

/// Takes a barcode's bytes. Empty when they are not an AAMVA record.
std::optional<AamvaRecord> parse_aamva(std::string_view bytes);

}  // namespace idlens::mrz
