// Whether two sources give the same value, allowing for the ways in which issuers write one thing twice.
#pragma once

#include <cstdint>

#include "server/scan/account.h"

namespace idlens::server {

enum class Likeness : std::uint8_t {
  kUnknown,  ///< They cannot be compared.
  kDifferent,
  kAlike,  ///< They differ, but as two records of one thing do: by a title, a century, a second number.
  kSame,
};

/// A value, with the account that it is part of.
struct Claim {
  const Account& account;
  const ocr::ReadField& field;
};

/// The fields have the same name, or one is a full_name and the other a part of a name. Confidence plays
/// no part.
Likeness likeness(Claim a, Claim b);

}  // namespace idlens::server
