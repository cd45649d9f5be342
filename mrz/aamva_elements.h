// The framing of an AAMVA record: its header, and the elements of the licence or ID subfile.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace idlens::mrz {

struct AamvaElements {
  std::string issuer_number;
  std::string subfile_type;  ///< DL, ID or EN; empty when it is missing.
  /// By three-letter id: trimmed UTF-8 with single spaces and no control character.
  std::map<std::string, std::string, std::less<>> values;
};

/// Issuers get the header's counts and offsets wrong, so the subfile is searched for. Empty with no header.
std::optional<AamvaElements> split_aamva(std::string_view bytes);

}  // namespace idlens::mrz
