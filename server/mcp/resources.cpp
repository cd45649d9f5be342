#include "server/mcp/resources.h"

#include "server/base64.h"

namespace idlens::server::mcp {
namespace {

constexpr std::size_t kMaxWatched = 100;
constexpr int kIntervalsPerKeepAlive = 30;

OrderedJson entry_of(const char* uri_key, const ResourceInfo& info) {
  return {{uri_key, info.uri},
          {"name", info.name},
          {"title", info.title},
          {"description", info.description},
          {"mimeType", info.mime_type}};
}

/// The value that the template's variable has in `uri`.
std::optional<std::string_view> match(std::string_view pattern, std::string_view uri) {
  const std::string_view prefix = pattern.substr(0, pattern.find('{'));
  const std::string_view suffix = pattern.substr(pattern.find('}') + 1);
  const std::size_t fixed = prefix.size() + suffix.size();
  if (uri.size() <= fixed || !uri.starts_with(prefix) || !uri.ends_with(suffix)) return std::nullopt;
  return uri.substr(prefix.size(), uri.size() - fixed);
}

RpcError error_of(const Failure& failure, const Request& request, const Json& uri) {
  if (failure.code != Failure::Code::kNotFound) return rpc_error_of(failure);
  const bool is_modern = request.revision == Revision::kModern;
  return {is_modern ? ErrorCode::kInvalidParams : ErrorCode::kLegacyResourceNotFound,
          200,
          failure.message,
          {{"uri", uri}}};
}

RpcError too_many_uris() {
  return invalid_params("A subscription takes at most " + std::to_string(kMaxWatched) + " URIs.");
}

RpcError no_uri() { return invalid_params("A URI must be a string of at most 1024 bytes."); }

}  // namespace

Resources::Resources(std::vector<Resource> resources, std::vector<ResourceTemplate> templates,
                     std::size_t page_size)
    : resources_(std::move(resources)),
      templates_(std::move(templates)),
      listing_("resources", resources_, page_size,
               [](const Resource& each) { return entry_of("uri", each.info); }),
      template_listing_("resourceTemplates", templates_, page_size,
                        [](const ResourceTemplate& each) { return entry_of("uriTemplate", each.info); }) {}

Outcome<std::pair<const ResourceInfo*, ResourceContent>> Resources::find(const std::string& uri,
                                                                         const Caller& caller) const {
  for (const Resource& resource : resources_) {
    if (resource.info.uri == uri) return std::pair(&resource.info, resource.content);
  }
  for (const ResourceTemplate& each : templates_) {
    const std::optional<std::string_view> value = match(each.info.uri, uri);
    if (!value) continue;
    Outcome<ResourceContent> content = each.read(*value, caller);
    if (const auto* failure = std::get_if<Failure>(&content)) return *failure;
    return std::pair(&each.info, std::get<ResourceContent>(std::move(content)));
  }
  return Failure{Failure::Code::kNotFound,
                 "Unknown resource. resources/list and resources/templates/list give the URIs."};
}

bool Resources::is_gone(const std::string& uri, const Caller& caller) const {
  for (const ResourceTemplate& each : templates_) {
    if (const auto value = match(each.info.uri, uri)) return each.is_gone && each.is_gone(*value, caller);
  }
  return false;
}

MethodOutcome Resources::read(const Request& request) const {
  const Json& uri = member(request.params, "uri");
  if (!is_short_string(uri)) return no_uri();
  const auto found = find(uri, request.caller);
  if (const auto* failure = std::get_if<Failure>(&found)) return error_of(*failure, request, uri);
  const auto& [info, content] = std::get<0>(found);
  const OrderedJson item{{"uri", uri},
                         {"mimeType", info->mime_type},
                         {content.is_binary ? "blob" : "text",
                          content.is_binary ? encode_base64(content.bytes) : content.bytes}};
  return Result{to_text({{"contents", OrderedJson::array({item})}}), content.caching};
}

std::optional<std::vector<std::string>> Resources::suggestions(const Json& uri_template) const {
  for (const ResourceTemplate& each : templates_) {
    if (uri_template == each.info.uri) return each.suggestions;
  }
  return std::nullopt;
}

MethodOutcome Resources::subscribe(const Request& request, Watched& watched) const {
  const Json& uri = member(request.params, "uri");
  if (!is_short_string(uri)) return no_uri();
  if (watched.size() >= kMaxWatched) return too_many_uris();
  const auto found = find(uri, request.caller);
  if (const auto* failure = std::get_if<Failure>(&found)) return error_of(*failure, request, uri);
  watched.insert(uri.get<std::string>());
  return Result{"{}"};
}

std::vector<std::string> Resources::take_news(Watched& watched, const Caller& caller,
                                              const OrderedJson& meta) const {
  std::vector<std::string> news;
  std::erase_if(watched, [&](const std::string& uri) {
    if (!is_gone(uri, caller)) return false;
    OrderedJson params{{"uri", uri}};
    if (!meta.is_null()) params["_meta"] = meta;
    news.push_back(notification("notifications/resources/updated", params));
    return true;
  });
  return news;
}

MethodOutcome Resources::listen(const Request& request) const {
  const Json& filter = member(request.params, "notifications");
  const Json& uris = member(filter, "resourceSubscriptions");
  if (!filter.is_object() || !(uris.is_null() || uris.is_array())) {
    return invalid_params("params.notifications must be an object, and its resourceSubscriptions a list.");
  }
  if (uris.size() > kMaxWatched) return too_many_uris();
  Watched watched;
  for (const Json& uri : uris) {
    if (!is_short_string(uri)) return no_uri();
    const auto found = find(uri, request.caller);
    const auto* failure = std::get_if<Failure>(&found);
    if (failure == nullptr)
      watched.insert(uri.get<std::string>());
    else if (kind_of(failure->code).passes_with_time())
      return rpc_error_of(*failure);
  }

  const Places::Place place = listeners_.take(request.caller.owner);
  if (!place) return busy("The server is busy: too many subscriptions are open.");

  // No list ever changes, so only resources are honoured.
  const OrderedJson meta{{kSubscriptionKey, request.id}};
  OrderedJson honoured = OrderedJson::object();
  if (!watched.empty()) honoured["resourceSubscriptions"] = watched;
  request.channel.send(notification("notifications/subscriptions/acknowledged",
                                    {{"notifications", honoured}, {"_meta", meta}}));
  for (std::int64_t tick = 1; request.wait(kWatchInterval) == Channel::State::kOpen; ++tick) {
    for (const std::string& message : take_news(watched, request.caller, meta)) request.channel.send(message);
    if (tick % kIntervalsPerKeepAlive == 0) request.channel.keep_alive();
  }
  return Result{.json = "{}", .meta = meta};
}

}  // namespace idlens::server::mcp
