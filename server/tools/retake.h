// The retake form, and what each answer to it means.
#pragma once

#include <cstdint>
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
  [[nodiscard]] mcp::AskUser ask(const std::string& advice) const;

  Wish wish = Wish::kUndecided;
  /// The latest photo that a form named. It takes the place of the one in the arguments.
  std::optional<std::string> image_path;
  int times_asked = 0;
};

}  // namespace idlens::server
