#include "server/mcp/stdio_transport.h"

#include <fcntl.h>
#include <poll.h>

#include <condition_variable>
#include <csignal>
#include <future>
#include <list>

#include "server/json_parser.h"
#include "server/mcp/dispatcher.h"
#include "server/mcp/line_reader.h"
#include "server/telemetry/log.h"
#include "storage/file_descriptor.h"

namespace idlens::server::mcp {
namespace {

using std::chrono::steady_clock;

constexpr std::size_t kMaxRequestsInFlight = 256;
constexpr std::size_t kLargestMessagesInFlight = 3;

/// The one client, as all its requests share it.
struct Client {
  void write(std::string message) {
    message += '\n';
    const std::lock_guard lock(writing);
    for (std::size_t sent = 0; sent < message.size();) {
      const ssize_t count = ::write(output.get(), message.data() + sent, message.size() - sent);
      if (count < 0 && errno != EINTR && errno != EAGAIN) return;
      pollfd watched{output.get(), POLLOUT, 0};
      if (count < 0) ::poll(&watched, 1, -1);
      sent += std::max<ssize_t>(count, 0);
    }
  }

  storage::FileDescriptor output;
  std::mutex writing{};
  std::mutex mutex{};  ///< Guards what follows, and the requests' own state.
  std::condition_variable changed{};
  bool has_ended = false;
  int questions_asked = 0;
};

/// A request in flight.
class Pending final : public Channel {
 public:
  Pending(Client& client, std::string_view line)
      : bytes(line.size()), message(parse_borrowed_json(line)), client_(client) {}

  void send(const std::string& text) override { client_.write(text); }

  State wait(std::chrono::milliseconds time) override {
    std::unique_lock lock(client_.mutex);
    if (time.count() > 0) client_.changed.wait_for(lock, time, [this] { return is_over(); });
    return is_cancelled_ ? State::kCancelled : client_.has_ended ? State::kClosing : State::kOpen;
  }

  Json ask(const OrderedJson& request) override {
    std::unique_lock lock(client_.mutex);
    if (is_over()) return nullptr;
    question_id_ = "question-" + std::to_string(++client_.questions_asked);
    answer_.reset();
    OrderedJson question{{"jsonrpc", "2.0"}, {"id", question_id_}};
    question.update(request);
    lock.unlock();
    send(to_text(question));
    lock.lock();
    client_.changed.wait(lock, [this] { return answer_ || is_over(); });
    return answer_.value_or(nullptr);
  }

  [[nodiscard]] const Json& envelope_member(const char* key) const {
    static const Json unparsed;
    const Json* json = std::get_if<Json>(&message);
    return member(json != nullptr ? *json : unparsed, key);
  }

  /// Takes a cancellation or a response, if it is meant for this request. The client's mutex is held.
  void overhear(const Json& other) {
    if (other.contains("method")) {
      const Json& id = member(member(other, "params"), "requestId");
      is_cancelled_ = is_cancelled_ || (!id.is_null() && id == envelope_member("id"));
    } else if (member(other, "id") == question_id_) {
      answer_ = member(other, "result");
    }
  }

  const std::size_t bytes;
  const Outcome<Json> message;

 private:
  [[nodiscard]] bool is_over() const { return is_cancelled_ || client_.has_ended; }

  Client& client_;
  bool is_cancelled_ = false;
  std::string question_id_;
  std::optional<Json> answer_;
};

bool concerns_another_request(const Json& message) {
  if (!message.contains("method")) return message.contains("result") || message.contains("error");
  return message["method"] == "notifications/cancelled" && !message.contains("id");
}

storage::FileDescriptor take_standard_output() {
  storage::FileDescriptor output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  std::signal(SIGPIPE, SIG_IGN);
  return output;
}

class StdioServer {
 public:
  StdioServer(const Dispatcher& dispatcher, std::size_t max_bytes)
      : dispatcher_(dispatcher), max_bytes_(max_bytes) {}
  StdioServer(const StdioServer&) = delete;
  StdioServer& operator=(const StdioServer&) = delete;

  ~StdioServer() {
    const std::lock_guard lock(client_.mutex);
    client_.has_ended = true;
    client_.changed.notify_all();
  }

  void serve() {
    LineReader input(STDIN_FILENO, max_bytes_);
    for (auto last_news = steady_clock::now();;) {
      const LineReader::Step step = input.next(kWatchInterval);
      running_.remove_if([](const Running& each) {
        return each.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      if (step.event == LineReader::Event::kEnd) return;
      if (step.event == LineReader::Event::kLineTooLong) {
        const std::string limit = std::to_string(max_bytes_ >> 20);
        refuse(nullptr, {ErrorCode::kInvalidRequest, 413,
                         "The message is too large: the limit is " + limit + " MiB."});
      } else if (step.line.find_first_not_of(" \t\r") != std::string_view::npos) {
        take(step.line);
      }
      if (steady_clock::now() - last_news < kWatchInterval) continue;
      last_news = steady_clock::now();
      for (std::string& news : dispatcher_.take_news(session_, caller_)) client_.write(std::move(news));
    }
  }

 private:
  struct Running {
    std::unique_ptr<Pending> request;
    std::future<void> done;  // Last, so that its thread ends before the request goes.
  };

  void refuse(const Json& id, const RpcError& error) { client_.write(error_reply(id, error).body); }

  void take(std::string_view line) {
    auto request = std::make_unique<Pending>(client_, line);
    const Json* json = std::get_if<Json>(&request->message);
    if (json != nullptr && concerns_another_request(*json)) {
      const std::lock_guard lock(client_.mutex);
      for (const Running& each : running_) each.request->overhear(*json);
      client_.changed.notify_all();
      return;
    }

    // What cannot wait for anything is answered here, in order, so `initialize` precedes what follows it.
    const Json& method = request->envelope_member("method");
    const bool may_wait = method == "tools/call" || method == "prompts/get" ||
                          method == "subscriptions/listen" || (json != nullptr && json->is_array());
    if (!may_wait) return answer(*request);
    std::size_t bytes = request->bytes;
    for (const Running& each : running_) bytes += each.request->bytes;
    if (running_.size() >= kMaxRequestsInFlight || bytes > kLargestMessagesInFlight * max_bytes_) {
      return refuse(request->envelope_member("id"),
                    busy("The server is busy: too many requests are under way."));
    }
    std::future<void> done =
        std::async(std::launch::async, [this, pending = request.get()] { answer(*pending); });
    running_.push_back({std::move(request), std::move(done)});
  }

  void answer(Pending& request) {
    begin_request();
    describe_request({{"caller", caller_.name}});
    Reply reply =
        dispatcher_.handle(request.message, {.channel = request, .caller = caller_, .session = &session_});
    end_request();
    if (reply.body.empty()) return;
    client_.write(std::move(reply.body));
    if (request.envelope_member("method") == "subscriptions/listen" && reply.http_status == 200 &&
        request.wait({}) == Channel::State::kClosing) {
      const Json& id = request.envelope_member("id");
      client_.write(
          notification("notifications/cancelled", {{"requestId", id}, {"_meta", {{kSubscriptionKey, id}}}}));
    }
  }

  const Dispatcher& dispatcher_;
  std::size_t max_bytes_;
  Client client_{take_standard_output()};
  const Caller caller_{.proof = Caller::Proof::kProcess};
  Session session_;
  std::list<Running> running_;  // Last, so that the threads end before the rest goes.
};

}  // namespace

void serve_stdio(const Dispatcher& dispatcher, std::size_t max_message_bytes) {
  StdioServer(dispatcher, max_message_bytes).serve();
}

}  // namespace idlens::server::mcp
