// The retake form, and what each answer to it means.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "server/mcp/tool.h"

namespace idlens::server {

mcp::Form retake_form(bool paths_are_on);

/// Where a scan_document call stands in its exchange with the user.
struct RetakeRound {
  enum class Wish : std::uint8_t {
    kUndecided,  ///< The user has not yet judged the photo that this call reads.
    kKeep,       ///< Also after decline and cancel.
    kDiscard,    ///< A retake, with no new photo yet.
  };

  static RetakeRound after(const std::optional<mcp::FormAnswer>& answer);

  /// A client that answers forms by itself would otherwise go round for ever.
  [[nodiscard]] bool may_ask() const;
  /// Asks about the image that a result's `retake` names.
  [[nodiscard]] mcp::AskUser ask(const OrderedJson& retake) const;

  Wish wish = Wish::kUndecided;
  /// For "front" and "back", the latest photo that a form named. It replaces the one in the arguments.
  std::map<std::string, std::string> new_paths;
  int times_asked = 0;
};

}  // namespace idlens::server
