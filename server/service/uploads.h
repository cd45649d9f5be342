// Each caller's files on their way to a scan.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/caller.h"
#include "server/failure.h"
#include "storage/store.h"

namespace idlens::server {

/// Any thread may call any method. The store must outlive it.
class Uploads {
 public:
  explicit Uploads(const storage::Store& store) : store_(store) {}

  Outcome<storage::Upload> create(const Caller& caller, std::string_view note);
  Outcome<storage::Upload> find(const Caller& caller, std::string_view id);
  [[nodiscard]] std::optional<Failure> fill(const Caller& caller, std::string_view id, std::string_view file);
  Outcome<std::string> read(const Caller& caller, std::string_view id);
  std::optional<Failure> erase(const Caller& caller, std::string_view id);

  /// The id, a dot and a keyed digest. It lets its holder send the upload's one file and nothing else,
  /// because a model that runs curl does not know its client's credential.
  [[nodiscard]] std::string ticket(std::string_view id) const;
  /// The caller that the ticket was made for. Empty when it is no ticket of ours.
  [[nodiscard]] std::optional<Caller> maker_of(std::string_view given) const;
  /// Of a ticket, or of an id by itself.
  static std::string_view id_in(std::string_view ticket) { return ticket.substr(0, ticket.find('.')); }

 private:
  const storage::Store& store_;
};

}  // namespace idlens::server
