// Names as printed, against the capitals A to Z that a zone spells them with. Printed text is UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace idlens::mrz {

/// Capitals with their marks dropped: "Müller-Weiß" gives "MULLER-WEISS". Cyrillic and Greek are
/// transliterated, other ASCII is kept, and a letter of any other script becomes '?'.
std::string fold_to_ascii(std::string_view text);

/// A number as two readings of it are compared: its letters and digits alone, with O as 0 and I as 1.
std::string bare_number(std::string_view text);

/// Whether no letter is of another script.
bool is_latin(std::string_view text);

/// Whether an issuer could have written the printed name as the zone's, whose words are separated by
/// spaces. In a truncated zone any word may be cut short, and the last words may be missing.
bool name_matches(std::string_view printed, std::string_view in_zone, bool may_be_truncated);

}  // namespace idlens::mrz
