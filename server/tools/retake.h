// Asking the user for a better photo, by a form or by the capture page, and what each answer means.
#pragma once

#include <cstdint>
#include <optional>

#include "server/tools/tools.h"

namespace idlens::server {

/// Where a scan_document call stands in its exchange with the user. It lasts one round.
class Retake {
 public:
  /// The form has a path only where paths are on.
  static OrderedJson form(const ImageRoots& roots);

  Retake(const mcp::Call& call, const ToolContext& context);

  /// Takes in the user's answer, which may mean waiting for the camera. Gives the call's outcome if the
  /// round ends here, and otherwise puts the latest new photos into the order, which then borrows from this.
  std::optional<mcp::ToolOutcome> resume(ScanOrder& order, const ObjectSchema& answer_schema);

  /// Asks about the image that a result's `retake` names. Empty when the user cannot be asked, or has
  /// decided.
  std::optional<mcp::NeedInput> ask(const OrderedJson& retake, const ScanOrder& order);

  /// The user wants a retake but gave no new photo.
  [[nodiscard]] bool is_discarded() const { return wish_ == Wish::kDiscard; }
  /// Erases the uploads that new photos took the place of.
  void clean_up();

 private:
  enum class Wish : std::uint8_t { kUndecided, kKeep, kDiscard };

  void take_form_answer(const mcp::Answer& answer);
  /// False when the photo has yet to come.
  bool await_photo();
  void replace_photo(ImageInput::Way way, const std::string& text);
  [[nodiscard]] bool has_rounds_left() const;
  mcp::NeedInput next_round(OrderedJson requests);

  const mcp::Call& call_;
  const ToolContext& context_;
  Json state_;
  Wish wish_ = Wish::kUndecided;
};

}  // namespace idlens::server
