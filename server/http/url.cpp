#include "server/http/url.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

namespace idlens::server::http {

std::optional<std::string> origin_of(std::string_view url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (url.find('\0') != std::string_view::npos ||
      curl_url_set(parsed.get(), CURLUPART_URL, std::string(url).c_str(), CURLU_DISALLOW_USER) != CURLUE_OK) {
    return std::nullopt;
  }
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_NO_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
    return std::string(text == nullptr ? "" : text);
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  const std::string port = part(CURLUPART_PORT);
  std::string origin = scheme + "://" + part(CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
  std::ranges::transform(origin, origin.begin(), [](unsigned char each) { return std::tolower(each); });
  // An origin goes into links, headers and the commands that a model is told to run.
  const bool is_plain =
      origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._:/[]") == std::string::npos;
  return is_plain && (scheme == "http" || scheme == "https") ? std::optional(origin) : std::nullopt;
}

}  // namespace idlens::server::http
