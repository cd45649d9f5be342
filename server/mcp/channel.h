// What a transport gives the protocol core with each request.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "server/caller.h"
#include "server/mcp/protocol.h"

namespace idlens::server::mcp {

/// The way back to the client while its request runs. One thread at a time.
class Channel {
 public:
  enum class State : std::uint8_t {
    kOpen,
    kCancelled,
    kDisconnected,  ///< In 2026-07-28 this is how HTTP cancels. Before, it is no cancellation.
    kClosing,       ///< The server is stopping, or the credential has ended: wait for nothing more.
  };

  virtual ~Channel() = default;

  /// A notification, ahead of the response.
  virtual void send(const std::string& message) = 0;
  /// Keeps proxies from closing a stream that is silent.
  virtual void keep_alive() {}
  /// Returns after `time`, or earlier when the state is not kOpen.
  virtual State wait(std::chrono::milliseconds time) = 0;
  /// Sends a request to a legacy client and waits for its result. Null when none comes.
  virtual Json ask(const OrderedJson& /*request*/) { return nullptr; }
};

/// A request whose envelope has been checked.
struct Request {
  Revision revision;
  const Json& id;
  const Json& params;
  const Json& capabilities;
  Channel& channel;
  const Caller& caller;

  [[nodiscard]] Channel::State wait(std::chrono::milliseconds time) const {
    const Channel::State state = channel.wait(time);
    return state == Channel::State::kDisconnected && revision == Revision::kModern
               ? Channel::State::kCancelled
               : state;
  }

  [[nodiscard]] bool is_cancelled() const { return wait({}) == Channel::State::kCancelled; }
};

}  // namespace idlens::server::mcp
