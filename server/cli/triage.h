// What a clerk should do with each file of a batch, in words that need no knowledge of the result's keys.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "server/json.h"

namespace idlens::server {

enum class Action : std::uint8_t { kOk, kCheck, kRetake, kSkip };
inline constexpr std::array<std::string_view, 4> kActionNames{"ok", "check", "retake", "skip"};

struct Triage {
  Action action;
  std::string why{};
  std::string findings{};          ///< The checks that failed or warned.
  std::string in_doubt{};          ///< What was read of the main values that the row leaves empty.
  std::string same_document_as{};  ///< An earlier file.
};

/// Of a document that was recognized: it showed neither a zone nor a barcode.
bool is_read_from_print_alone(const OrderedJson& scan);

/// For one thread, and one batch.
class Clerk {
 public:
  /// `scan` is a line of `scan --json`: `file`, and either a result or an `error`. A Batch may add to it.
  Triage judge(const OrderedJson& scan);
  /// How many files got each action, as a sentence.
  [[nodiscard]] std::string summary() const;

 private:
  std::array<int, kActionNames.size()> counts_{};
  std::map<std::string, std::string> first_file_of_;
};

}  // namespace idlens::server
