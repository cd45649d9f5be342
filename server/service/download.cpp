#include "server/service/download.h"

#include <curl/curl.h>

#include <memory>
#include <new>

#include "ocr/image_error.h"
#include "server/scan/image_file.h"

namespace idlens::server {
namespace {

constexpr long kMaxRedirects = 3;

struct Transfer {
  const DownloadRules& rules;
  std::string bytes{};
  bool was_fenced = false;
};

curl_socket_t open_socket(Transfer* transfer, curlsocktype /*purpose*/, curl_sockaddr* address) {
  if (!transfer->rules.may_connect || transfer->rules.may_connect(address->addr)) {
    return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  }
  transfer->was_fenced = true;
  return CURL_SOCKET_BAD;
}

std::size_t append(const char* data, std::size_t /*one*/, std::size_t size, Transfer* transfer) {
  if (transfer->bytes.size() + size > ocr::kMaxImageBytes) return 0;
  transfer->bytes.append(data, size);
  return size;
}

int should_stop(Transfer* transfer, curl_off_t /*total*/, curl_off_t /*done*/, curl_off_t /*upload_total*/,
                curl_off_t /*upload_done*/) {
  return transfer->rules.is_cancelled && transfer->rules.is_cancelled() ? 1 : 0;
}

/// A name that does not resolve reads like one that is fenced, so that neither tells of the network inside.
std::string cause_of(CURLcode code, long status, const Transfer& transfer) {
  if ((code == CURLE_COULDNT_RESOLVE_HOST && transfer.rules.may_connect) ||
      (code == CURLE_COULDNT_CONNECT && transfer.was_fenced)) {
    return "it does not lead to a public address";
  }
  if (code == CURLE_UNSUPPORTED_PROTOCOL) return "it must be https, and so must each redirect";
  if (code == CURLE_TOO_MANY_REDIRECTS)
    return "it redirects more than " + std::to_string(kMaxRedirects) + " times";
  if (code == CURLE_OPERATION_TIMEDOUT) return "the file did not arrive in time";
  if (code == CURLE_LOGIN_DENIED) return "it must not hold a user name or password";
  if (code == CURLE_OK || code == CURLE_HTTP_RETURNED_ERROR)
    return "its server answered HTTP " + std::to_string(status);
  return curl_easy_strerror(code);  // Fixed text, which never quotes the URL.
}

Failure failed(const std::string& cause) {
  return {Failure::Code::kDownloadFailed, "The URL cannot be fetched: " + cause + "."};
}

}  // namespace

Outcome<std::string> download(const std::string& url, const DownloadRules& rules) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) throw std::bad_alloc();
  if (url.find('\0') != std::string::npos) return failed(curl_easy_strerror(CURLE_URL_MALFORMAT));

  // If any option is refused, nothing is fetched.
  CURLcode code = started;
  const auto set = [&](CURLoption option, auto value) {
    if (code == CURLE_OK) code = curl_easy_setopt(handle.get(), option, value);
  };
  Transfer transfer{rules};
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, rules.may_start_with_http ? "http,https" : "https");
  set(CURLOPT_REDIR_PROTOCOLS_STR, "https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMaxRedirects);
  set(CURLOPT_DISALLOW_USERNAME_IN_URL, 1L);
  set(CURLOPT_PROXY, "");  // Behind a proxy from the environment, the fence would see the proxy alone.
  set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
  set(CURLOPT_OPENSOCKETDATA, &transfer);
  set(CURLOPT_WRITEFUNCTION, append);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, should_stop);
  set(CURLOPT_XFERINFODATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(ocr::kMaxImageBytes));
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(rules.time.count()));
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_USERAGENT, "idlens/" IDLENS_VERSION);
  if (!rules.trusted_certificates.empty()) set(CURLOPT_CAINFO, rules.trusted_certificates.c_str());
  if (code == CURLE_OK) code = curl_easy_perform(handle.get());

  long status = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  if (code == CURLE_OK && status == 200) return std::move(transfer.bytes);
  if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED) return file_too_large();
  return failed(cause_of(code, status, transfer));
}

}  // namespace idlens::server
