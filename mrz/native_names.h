// Names in other scripts, as two issuers encode them in the zone's alphabet. Results are UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace idlens::mrz {

struct RussianName {
  std::string cyrillic;
  std::string latin;  ///< By ICAO's transliteration, as the holder's international passport has it.
};

/// The internal passport has one letter or digit for each Cyrillic letter. Other characters are kept.
RussianName decode_russian_name(std::string_view printed);

/// Chinese passports open their optional data with GBK bytes, hex digits written A to P. Empty if not so.
std::optional<std::string> decode_chinese_name(std::string_view optional_data);

}  // namespace idlens::mrz
