// A call of a tool or a prompt, which may take several rounds to get the user's input.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "server/mcp/channel.h"
#include "server/mcp/request_state.h"
#include "server/object_schema.h"

namespace idlens::server::mcp {

/// Ends a round. The client repeats the call with its responses, and the handler gets `state` back.
struct NeedInput {
  OrderedJson requests;  ///< By name. With none, the client just calls again.
  Json state;
};

OrderedJson form_request(const std::string& message, const OrderedJson& schema);
OrderedJson url_request(const std::string& message, const std::string& url);

/// How the user dealt with a form or a link.
struct Answer {
  enum class Action : std::uint8_t { kAccept, kDecline, kCancel, kUnanswered };
  Action action;
  Json content;  ///< An object that fits the form.
};

/// What a handler is given. One thread at a time.
class Call {
 public:
  Call(const Request& request, const Json& given) : arguments(given), request_(request) {}

  [[nodiscard]] const Caller& caller() const { return request_.caller; }
  [[nodiscard]] bool can_show_form() const;
  [[nodiscard]] bool can_open_url() const;
  /// Whether the client holds the call's state between rounds, so that another process can run the next.
  [[nodiscard]] bool can_resume_elsewhere() const { return request_.revision == Revision::kModern; }
  [[nodiscard]] const Json& capabilities() const { return request_.capabilities; }

  /// The response to the elicitation of this name, or the error to return for a malformed one.
  [[nodiscard]] std::variant<Answer, RpcError> answer(const char* name, const ObjectSchema& form) const;

  /// Sent only if the client asked for progress, and only if `done` has risen.
  void report_progress(int done, int total, std::string_view message) const;
  [[nodiscard]] bool is_cancelled() const { return request_.is_cancelled(); }
  /// False when the handler should stop waiting: the client has gone, or the server is stopping.
  [[nodiscard]] bool wait(std::chrono::milliseconds time) const;

  const Json& arguments;
  Json state;      ///< Exactly what the last NeedInput held. Null in the first round.
  Json responses;  ///< By name, as the client sent them.

 private:
  const Request& request_;
  mutable int reported_ = -1;
};

using RoundOutcome = std::variant<Result, NeedInput, RpcError>;

/// Runs the round that the request stands at. A legacy client knows no rounds, so it is asked directly and
/// every round runs here. `target` names the method and the tool or prompt.
MethodOutcome run_rounds(const Request& request, const Json& arguments, const std::string& target,
                         const RequestStateSealer& sealer,
                         const std::function<RoundOutcome(const Call&)>& round);

/// `params.arguments`, which may be left out.
const Json& arguments_of(const Request& request);

}  // namespace idlens::server::mcp
