// The resource methods, and subscriptions to resources.
#pragma once

#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "server/failure.h"
#include "server/mcp/channel.h"
#include "server/mcp/listing.h"
#include "server/places.h"

namespace idlens::server::mcp {

struct ResourceInfo {
  std::string uri;
  std::string name;
  std::string title;
  std::string description;
  std::string mime_type;
};

struct ResourceContent {
  std::string bytes;
  Caching caching;
  bool is_binary = false;
};

struct Resource {
  ResourceInfo info;
  ResourceContent content;
};

/// Its functions are called on many threads at once, with the value of the URI's one {variable}.
struct ResourceTemplate {
  ResourceInfo info;
  std::function<Outcome<ResourceContent>(std::string_view, const Caller&)> read;
  /// Empty for resources that never go away. One that is another caller's counts as gone.
  std::function<bool(std::string_view, const Caller&)> is_gone{};
  std::vector<std::string> suggestions{};  ///< For completion/complete.
};

/// The URIs that a subscriber has yet to hear the end of.
using Watched = std::set<std::string>;

/// Subscriptions poll, since another process may delete a resource and no process sees one expire.
inline constexpr std::chrono::milliseconds kWatchInterval{500};

/// Any thread may use it.
class Resources {
 public:
  Resources(std::vector<Resource> resources, std::vector<ResourceTemplate> templates, std::size_t page_size);

  [[nodiscard]] MethodOutcome list(const Request& request) const { return listing_.page(request.params); }
  [[nodiscard]] MethodOutcome list_templates(const Request& request) const {
    return template_listing_.page(request.params);
  }
  [[nodiscard]] MethodOutcome read(const Request& request) const;
  /// Empty when there is no such template.
  [[nodiscard]] std::optional<std::vector<std::string>> suggestions(const Json& uri_template) const;

  /// subscriptions/listen. Returns when the client cancels or the server stops.
  [[nodiscard]] MethodOutcome listen(const Request& request) const;
  /// The legacy resources/subscribe.
  [[nodiscard]] MethodOutcome subscribe(const Request& request, Watched& watched) const;
  /// Takes the URIs that have gone out of `watched`, and gives a notification for each.
  [[nodiscard]] std::vector<std::string> take_news(Watched& watched, const Caller& caller,
                                                   const OrderedJson& meta = {}) const;

 private:
  [[nodiscard]] Outcome<std::pair<const ResourceInfo*, ResourceContent>> find(const std::string& uri,
                                                                              const Caller& caller) const;
  [[nodiscard]] bool is_gone(const std::string& uri, const Caller& caller) const;

  std::vector<Resource> resources_;
  std::vector<ResourceTemplate> templates_;
  Listing listing_;
  Listing template_listing_;
  mutable Places listeners_{{.each = 64, .all = 512}};
};

}  // namespace idlens::server::mcp
