// The manual, as a tool that searches it and as the resources that its hits link to.
#include <fmt/format.h>

#include "server/manual/manual.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

constexpr int kDefaultHits = 5;
constexpr const char* kMarkdown = "text/markdown";
constexpr mcp::Caching kManualCaching{std::chrono::hours(24), true};

}  // namespace

mcp::Tool search_docs_tool() {
  OrderedJson input = schema::closed(OrderedJson::parse(R"({
    "query": {"type": "string", "minLength": 1, "maxLength": 500},
    "limit": {"type": "integer", "minimum": 1, "maximum": 20}
  })"),
                                     {"query"});
  input["properties"]["limit"]["default"] = kDefaultHits;
  return {.name = "search_docs",
          .title = "Search the manual",
          .description =
              "Searches the idlens manual: fields, checks, errors and limits. Each link is a resource.",
          .annotations = read_only(),
          .input_schema = std::move(input),
          .output_schema = schema::closed(
              OrderedJson::parse(R"({"results": {"type": "array", "items": {"type": "object", "properties": {
            "title": {"type": "string"},
            "page": {"type": "string"},
            "link": {"type": "string"},
            "snippet": {"type": "string"},
            "score": {"type": "number"}
          }}}})"),
              {"results"}),
          .handler = [](const mcp::Call& call) {
            OrderedJson results = OrderedJson::array();
            for (const auto& hit : search_manual(call.arguments.value("query", ""),
                                                 call.arguments.value("limit", kDefaultHits))) {
              results.push_back({{"title", hit.title},
                                 {"page", hit.page},
                                 {"link", manual_uri(hit.page)},
                                 {"snippet", hit.snippet},
                                 {"score", hit.score}});
            }
            return mcp::ToolResult{results.empty() ? "Nothing matches. Try other words." : "",
                                   to_text({{"results", results}})};
          }};
}

std::vector<mcp::Resource> manual_resources() {
  std::vector<mcp::Resource> resources;
  for (const ManualPage& page : manual_pages()) {
    resources.push_back({{manual_uri(page.slug), page.slug, std::string(page.title),
                          "A page of the idlens manual", kMarkdown},
                         {std::string(page.markdown), kManualCaching}});
  }
  return resources;
}

mcp::ResourceTemplate manual_template() {
  std::vector<std::string> slugs;
  for (const ManualPage& page : manual_pages()) slugs.push_back(page.slug);
  // It is there for completion. Each page that exists is a listed resource, which is found first.
  const Failure no_page{Failure::Code::kNotFound,
                        fmt::format("The manual's pages are: {}.", fmt::join(slugs, ", "))};
  return {.info = {manual_uri("{page}"), "manual", "The manual", "A page of the idlens manual, by name",
                   kMarkdown},
          .read = [no_page](std::string_view, const Caller&) { return Failure(no_page); },
          .suggestions = std::move(slugs)};
}

}  // namespace idlens::server
