// One request and its answer, between the guarded connection and httplib.
#pragma once

#include <httplib.h>

#include <atomic>
#include <functional>
#include <string>
#include <variant>

#include "server/http/byte_budget.h"
#include "server/http/connections.h"
#include "server/http/request_head.h"
#include "server/http/route.h"

namespace idlens::server::http {

/// Answers one request that was admitted, once its body has arrived.
using Responder = std::function<void(const httplib::Request&, std::string body, Peer&, httplib::Response&)>;
using Verdict = std::variant<Refusal, Responder>;

/// All calls for one request are made on its connection's thread.
struct Callbacks {
  /// Judges a request by its headers, before its body is read.
  std::function<Verdict(const httplib::Request&)> gate;
  /// Gives a refusal its body. The status and the refusal's headers are set already.
  std::function<void(const Refusal&, httplib::Response&)> word_refusal;
  /// The first byte of a request is there.
  std::function<void()> on_start = [] {};
  /// The head of an event stream is about to be written, with these headers.
  std::function<void(httplib::Headers&)> on_stream = [](httplib::Headers&) {};
  /// The head of the answer is about to be written, or an event stream has ended. Also called for requests
  /// that were refused or malformed. It must not throw.
  std::function<void(const httplib::Request&, httplib::Response&)> on_answer = [](auto&, auto&) {};
};

/// What the requests to one server share. Any thread may use it.
struct Commons {
  const Limits limits;
  const Callbacks callbacks;
  ByteBudget budget;
  /// A request may hold its share while it waits for an upload, so uploads cannot wait for that share.
  ByteBudget upload_budget;
  Connections connections;
  std::atomic<bool> is_stopping = false;
};

/// To httplib it is a stream that holds a request line alone. For its connection's thread.
class Exchange final : public Peer, public httplib::Stream {
 public:
  Exchange(Commons& commons, MeteredStream& wire, const std::string& address, RequestHead head);

  /// Gives the request that httplib has parsed its headers.
  void complete(httplib::Request& request);
  void respond(const httplib::Request& request, httplib::Response& response);
  /// Words the answer, if it is to a request line that httplib has refused.
  bool refuse_unparsed(httplib::Response& response) const;
  void refuse(const Refusal& refusal, httplib::Response& response) const;
  /// The last look at an answer, before httplib writes it.
  void finish(const httplib::Request& request, httplib::Response& response);
  /// Sends what httplib has written.
  void flush();

  [[nodiscard]] bool is_broken() const { return is_broken_; }
  /// Otherwise the bytes that follow are not the start of a request.
  [[nodiscard]] bool was_read_in_full() const { return was_read_in_full_; }
  [[nodiscard]] bool may_go_on() const;

  void stream(std::string_view text) override;
  bool wait_for_hangup(std::chrono::milliseconds time) override;
  [[nodiscard]] bool is_server_stopping() const override { return commons_.is_stopping; }
  [[nodiscard]] const std::string& address() const override { return address_; }

  ssize_t read(char* destination, std::size_t size) override;
  ssize_t write(const char* source, std::size_t size) override;
  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const override { return true; }
  /// httplib refuses a descriptor of 1,024 or more, which select() could not watch.
  [[nodiscard]] socket_t socket() const override { return INVALID_SOCKET; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

 private:
  [[nodiscard]] bool is_upload() const { return head_.request_line.starts_with("PUT "); }
  std::variant<std::string, Refusal> receive_body();
  void send(std::string_view bytes);
  void add_common_headers(httplib::Headers& headers) const;
  [[nodiscard]] std::string stream_head() const;

  Commons& commons_;
  MeteredStream& wire_;
  const std::string& address_;
  RequestHead head_;
  std::string for_httplib_;
  std::size_t given_ = 0;
  std::string unsent_;
  ByteBudget::Share share_;
  bool is_parsed_ = false;
  bool was_read_in_full_ = false;
  bool is_streaming_ = false;
  bool is_broken_ = false;
};

}  // namespace idlens::server::http
