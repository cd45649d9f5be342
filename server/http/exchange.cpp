#include "server/http/exchange.h"

#include <fmt/format.h>

#include <ctime>

#include "server/http/request_body.h"

namespace idlens::server::http {
namespace {

constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", ::gmtime_r(&now, &parts))};
}

}  // namespace

Exchange::Exchange(Commons& commons, MeteredStream& wire, const std::string& address, RequestHead head)
    : commons_(commons),
      wire_(wire),
      address_(address),
      head_(std::move(head)),
      for_httplib_((head_.request_line.empty() ? "GET / HTTP/1.1" : head_.request_line) + "\r\n\r\n"),
      share_(is_upload() ? commons.upload_budget : commons.budget, [&wire] { wire.interrupt(); }) {}

void Exchange::complete(httplib::Request& request) {
  is_parsed_ = true;
  if (head_.request_line.empty()) request = {};
  request.headers = {std::move_iterator(head_.fields.begin()), std::move_iterator(head_.fields.end())};
  // httplib would act on these: compressing an answer only costs time, and the body may yet be refused.
  request.headers.erase("Accept-Encoding");
  request.headers.erase("Expect");
}

void Exchange::respond(const httplib::Request& request, httplib::Response& response) {
  if (head_.refusal) return refuse(*head_.refusal, response);
  const Verdict verdict = commons_.callbacks.gate(request);
  if (const auto* refusal = std::get_if<Refusal>(&verdict)) return refuse(*refusal, response);
  std::variant<std::string, Refusal> body = receive_body();
  if (const auto* refusal = std::get_if<Refusal>(&body)) return refuse(*refusal, response);
  was_read_in_full_ = true;
  std::get<Responder>(verdict)(request, std::get<std::string>(std::move(body)), *this, response);
}

bool Exchange::refuse_unparsed(httplib::Response& response) const {
  if (is_parsed_) return false;
  refuse(head_.refusal.value_or(Refusal{response.status, "invalid_request",
                                        "The request line is over 8 KiB, or not well-formed HTTP/1.1."}),
         response);
  return true;
}

void Exchange::refuse(const Refusal& refusal, httplib::Response& response) const {
  response.status = refusal.status;
  for (const auto& [name, value] : refusal.headers) response.set_header(name, value);
  commons_.callbacks.word_refusal(refusal, response);
}

void Exchange::finish(const httplib::Request& request, httplib::Response& response) {
  if (is_streaming_) stream("");
  // httplib adds these, though its limits are not the ones in force, and it is shown no Range.
  for (const char* name : {"Keep-Alive", "Connection", "Accept-Ranges"}) response.headers.erase(name);
  add_common_headers(response.headers);
  if (response.status == 503 && !response.has_header("Retry-After")) response.set_header("Retry-After", "1");
  commons_.callbacks.on_answer(request, response);
  share_.hold_answer(response.body.size() > kFreeBytes ? response.body.size() : 0);
}

void Exchange::flush() { send(std::exchange(unsent_, {})); }

bool Exchange::may_go_on() const {
  return was_read_in_full_ && !is_broken_ && !head_.is_last && !is_server_stopping();
}

// httplib must know the kind of an answer before its first byte is made, so streams are written here.
void Exchange::stream(std::string_view text) {
  const std::string head = std::exchange(is_streaming_, true) ? "" : stream_head();
  send(head_.knows_chunks ? fmt::format("{}{:x}\r\n{}\r\n", head, text.size(), text)
                          : head + std::string(text));
}

bool Exchange::wait_for_hangup(std::chrono::milliseconds time) {
  return is_broken_ || wire_.wait_for_hangup(time);
}

ssize_t Exchange::read(char* destination, std::size_t size) {
  size = for_httplib_.copy(destination, size, given_);
  given_ += size;
  return static_cast<ssize_t>(size);
}

/// A small answer is sent in one piece with its head, so that the client wakes once.
ssize_t Exchange::write(const char* source, std::size_t size) {
  if (is_streaming_) return static_cast<ssize_t>(size);
  if (size <= kFreeBytes) {
    unsent_.append(source, size);
  } else {
    flush();
    send({source, size});
  }
  return static_cast<ssize_t>(size);
}

std::variant<std::string, Refusal> Exchange::receive_body() {
  const Limits& limits = commons_.limits;
  const std::size_t most_bytes = is_upload() ? limits.upload_bytes : limits.body_bytes;
  if (head_.is_compressed) {
    return Refusal{415,
                   "unsupported_media_type",
                   "Send the body uncompressed, with no Content-Encoding.",
                   {{"Accept-Encoding", "identity"}}};
  }
  if (head_.length.value_or(0) > most_bytes) return body_too_large(most_bytes);
  if (head_.expects_continue) send(kContinue);
  const Connections::Waiting waiting(commons_.connections, wire_.transport().socket(), false);
  return read_body(wire_, head_.length, most_bytes, limits, share_);
}

void Exchange::send(std::string_view bytes) {
  if (is_broken_ || bytes.empty()) return;
  const Connections::Waiting waiting(commons_.connections, wire_.transport().socket(), false);
  is_broken_ = !wire_.write(bytes, Deadline(commons_.limits.pace));
}

void Exchange::add_common_headers(httplib::Headers& headers) const {
  headers.emplace("Cache-Control", "no-store");
  headers.emplace("Date", date_now());
  if (!may_go_on()) headers.emplace("Connection", "close");
}

std::string Exchange::stream_head() const {
  httplib::Headers headers{{"Content-Type", "text/event-stream"}, {"X-Accel-Buffering", "no"}};
  if (head_.knows_chunks) headers.emplace("Transfer-Encoding", "chunked");
  add_common_headers(headers);
  commons_.callbacks.on_stream(headers);
  std::string head = "HTTP/1.1 200 OK\r\n";
  for (const auto& [name, value] : headers) head += fmt::format("{}: {}\r\n", name, value);
  return head + "\r\n";
}

}  // namespace idlens::server::http
