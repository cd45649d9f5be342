#pragma once

#include <string_view>

#include "server/scan/likeness.h"

namespace idlens::server {

inline bool is_name_field(std::string_view name) {
  return name == "surname" || name == "given_names" || name == "full_name";
}

/// Names are alike when all the words of one are somewhere in the other's whole name. That allows for a
/// maiden name, a second script, a middle name left out, and another order or split.
Likeness likeness_of_names(Claim a, Claim b);

}  // namespace idlens::server
