#include <fmt/format.h>

#include "server/scan/result_schema.h"
#include "server/tools/retake.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

using Way = ImageInput::Way;

struct WayIn {
  Way way;
  std::string argument;
  std::string description;
};

/// The best for a model first. Each also has a form with back_ in front.
std::vector<WayIn> ways_in(const ImageRoots& roots) {
  std::vector<WayIn> ways{
      {Way::kPath, "image_path", "An image file on the server, inside or relative to " + roots.describe()},
      {Way::kUpload, "upload_id", "From create_upload, once the file is sent. Each is good for one call"},
      {Way::kUrl, "image_url", "A public https URL"},
      {Way::kBase64, "image_base64", "For code only: never type an image out"}};
  if (roots.empty()) ways.erase(ways.begin());
  return ways;
}

std::string description(const ImageRoots& roots) {
  return fmt::format(
      "Reads a passport, ID card, visa or licence from a photo, scan or PDF of up to 25 MiB: its machine "
      "readable zone, print and barcode, checked against each other. For a local file, {}call create_upload "
      "first. Give a card's other side in the same call, as one back_ argument.",
      roots.empty() ? "" : "give image_path, or else ");
}

OrderedJson input_schema(const std::vector<WayIn>& ways, const ScanOrders& orders) {
  const OrderedJson text = schema::of_type("string");
  OrderedJson properties;
  for (const WayIn& way : ways) properties[way.argument] = schema::described(text, way.description);
  for (const WayIn& way : ways) properties["back_" + way.argument] = text;
  properties.update(orders.option_schemas());
  properties["idempotency_key"] = idempotency_key_schema();
  return schema::closed(properties);
}

/// Not a oneOf in the schema, because several model providers refuse one at its root.
Outcome<std::vector<ImageInput>> images_given(const Json& arguments, const std::vector<WayIn>& ways) {
  std::vector<ImageInput> images;
  for (const std::string side : {"", "back_"}) {
    std::vector<std::string> names;
    for (const WayIn& way : ways) {
      const std::string& name = names.emplace_back(side + way.argument);
      if (arguments.contains(name))
        images.push_back({way.way, arguments[name].get_ref<const std::string&>(), name});
    }
    if (side.empty() ? images.size() == 1 : images.size() <= 2) continue;
    return Failure{
        Failure::Code::kInvalidRequest,
        fmt::format("Give {} one of {}.", side.empty() ? "exactly" : "only", fmt::join(names, ", "))};
  }
  return images;
}

/// A step for the wait, one for each image, and one to store the result.
int steps_of(const ScanOrder& order) { return static_cast<int>(order.images.size()) + 2; }

mcp::ToolOutcome scan_document(const mcp::Call& call, const ToolContext& context,
                               std::vector<ImageInput> images, const ObjectSchema& answer_schema) {
  ScanOrder order = context.service.orders.order(call.caller(), std::move(images), call.arguments);
  order.is_cancelled = [&] { return call.is_cancelled(); };
  // Not before: the first report begins a stream, after which HTTP cannot say 429.
  order.on_admitted = [&] { call.report_progress(0, steps_of(order), "Waiting to be read"); };
  order.on_reading = [&](int image) {
    call.report_progress(1 + image, steps_of(order),
                         image == 0 ? "Reading the image" : "Reading the other side");
  };
  // A later round may have other photos, so it keeps the replay of the first, which its state holds.
  if (call.state.is_null() && call.arguments.contains("idempotency_key"))
    order.idempotency_key = call.arguments.value("idempotency_key", "");
  if (auto earlier = context.service.orders.find_earlier(order))
    return summarised(std::move(*earlier), {}, order.images.size() > 1);
  Retake retake(call, context);
  if (auto ending = retake.resume(order, answer_schema)) return std::move(*ending);

  Outcome<OrderedJson> outcome = context.service.orders.read(order);
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  auto& result = std::get<OrderedJson>(outcome);
  if (!result["retake"].is_null()) {
    if (auto question = retake.ask(result["retake"], order)) return std::move(*question);
    if (retake.is_discarded()) order.lifetime = {};
  }

  call.report_progress(steps_of(order) - 1, steps_of(order), "Finishing");
  outcome = context.service.orders.finish(order, std::move(result));
  // After a failure the round can be repeated, with the same photos.
  if (std::holds_alternative<OrderedJson>(outcome)) retake.clean_up();
  return summarised(std::move(outcome), order.request, order.images.size() > 1);
}

}  // namespace

mcp::Tool scan_document_tool(const ToolContext& context) {
  const std::vector<WayIn> ways = ways_in(context.service.roots);
  // A missing field is no protocol error: the tool asks again.
  OrderedJson form = Retake::form(context.service.roots);
  form.erase("required");
  return {.name = "scan_document",
          .title = "Scan an identity document",
          .description = description(context.service.roots),
          .annotations = adds_only(true),
          .input_schema = input_schema(ways, context.service.orders),
          .output_schema = result_schema(),
          .handler = [&context, ways,
                      answer_schema = ObjectSchema(form)](const mcp::Call& call) -> mcp::ToolOutcome {
            auto images = images_given(call.arguments, ways);
            if (const auto* failure = std::get_if<Failure>(&images)) return *failure;
            return scan_document(call, context, std::get<0>(std::move(images)), answer_schema);
          }};
}

}  // namespace idlens::server
