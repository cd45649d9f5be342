#include "server/http/url.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

namespace idlens::server::http {
namespace {

/// Every part is empty when the text is no URL, or has a user name.
class Url {
 public:
  explicit Url(std::string_view text) {
    if (text.find('\0') == std::string_view::npos)
      curl_url_set(parsed_.get(), CURLUPART_URL, std::string(text).c_str(), CURLU_DISALLOW_USER);
  }

  [[nodiscard]] std::string part(CURLUPart which, unsigned flags = CURLU_NO_DEFAULT_PORT) const {
    char* text = nullptr;
    curl_url_get(parsed_.get(), which, &text, flags);
    const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
    return text == nullptr ? "" : text;
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> parsed_{curl_url(), curl_url_cleanup};
};

}  // namespace

std::optional<std::string> path_of_file_url(std::string_view url) {
  const Url parsed(url);
  return parsed.part(CURLUPART_SCHEME) == "file" ? std::optional(parsed.part(CURLUPART_PATH, CURLU_URLDECODE))
                                                 : std::nullopt;
}

std::optional<std::string> origin_of(std::string_view url) {
  const Url parsed(url);
  const std::string scheme = parsed.part(CURLUPART_SCHEME);
  const std::string port = parsed.part(CURLUPART_PORT);
  std::string origin = scheme + "://" + parsed.part(CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
  std::ranges::transform(origin, origin.begin(), [](unsigned char each) { return std::tolower(each); });
  // An origin goes into links, headers and the commands that a model is told to run.
  const bool is_plain =
      origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._:/[]") == std::string::npos;
  return is_plain && (scheme == "http" || scheme == "https") ? std::optional(origin) : std::nullopt;
}

}  // namespace idlens::server::http
