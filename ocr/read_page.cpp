#include "ocr/read_page.h"

#include <algorithm>

#include "ocr/barcode/read_barcode.h"
#include "ocr/print/read_print.h"
#include "ocr/print/scout.h"
#include "ocr/zone/search.h"

namespace idlens::ocr {
namespace {

/// A photocopy may hold both sides of two cards.
constexpr std::size_t kMostFaces = 4;

class PageReader {
 public:
  PageReader(const Pyramid& pyramid, const ReadOptions& options) : pyramid_(pyramid), today_(options.today) {}

  std::vector<Face> read() && {
    // The barcode comes first: it is quick to find, and tells how large anything else will be printed.
    std::optional<Barcode> barcode = read_barcode(pyramid_);
    Reading zone = barcode ? search_for_zone(pyramid_, today_, {&barcode->outline, 1},
                                             area_of(card_around(barcode->outline)))
                           : search_for_zone(pyramid_, today_, {});
    const bool is_passport = zone.is_credible() && zone.cells.back().size() > 36;
    const bool needs_scout =
        !zone.is_credible() && (!barcode || has_print_beside(card_around(barcode->outline)));
    std::optional<FoundPage> page = needs_scout ? scout_page(pyramid_, taken_) : std::nullopt;
    if (!page && !zone.cells.empty()) page = page_over(zone);
    if (page) {
      add({std::move(zone)}, *page);
    } else {
      faces_.push_back({std::move(zone)});
    }
    if (faces_.front().zone.is_credible()) add_further_zones();
    // A card has print on the side that has no zone.
    while (!is_passport && !taken_.empty() && has_room_for_another() && (page = scout_page(pyramid_, taken_)))
      add({}, *page);
    if (barcode) add(std::move(*barcode));
    return std::move(faces_);
  }

 private:
  void add(Face face, const FoundPage& page) {
    read_print(pyramid_, page.frame, today_, face);
    face.outline = page.outline;
    taken_.push_back(page.outline);
    faces_.push_back(std::move(face));
  }

  /// A barcode is on the face that holds it, or that holds nothing else.
  void add(Barcode barcode) {
    const Quad& box = barcode.outline;
    const Point middle{(box[0].x + box[2].x) / 2, (box[0].y + box[2].y) / 2};
    const auto holder = std::ranges::find_if(faces_, [&](const Face& face) {
      return face.print.empty() || is_inside(middle, {&*face.outline, 1});
    });
    Face& face = holder != faces_.end() ? *holder : faces_.emplace_back();
    face.barcode = std::move(barcode.fields);
    face.kind = barcode.kind;
  }

  void add_further_zones() {
    while (has_room_for_another()) {
      // A second document is printed about as large as the first.
      Reading zone = search_for_zone(pyramid_, today_, taken_, area_of(taken_.front()));
      if (zone.verdict != Verdict::kPassed && zone.verdict != Verdict::kCheckDigit) return;
      const FoundPage page = page_over(zone);
      add({std::move(zone)}, page);
    }
  }

  /// The back of a licence says nothing that its barcode does not, but the front may lie beside it.
  [[nodiscard]] bool has_print_beside(const Quad& back) const {
    return has_room_beside({&back, 1}) && scout_page(pyramid_, {&back, 1});
  }

  [[nodiscard]] bool has_room_beside(std::span<const Quad> outlines) const {
    double used = 0;
    for (const Quad& outline : outlines) used += area_of(outline);
    return pyramid_.size().area() - used > 1.1 * used / outlines.size();
  }

  [[nodiscard]] bool has_room_for_another() const {
    return faces_.size() < kMostFaces && has_room_beside(taken_);
  }

  const Pyramid& pyramid_;
  std::chrono::year_month_day today_;
  std::vector<Face> faces_;
  std::vector<Quad> taken_;
};

}  // namespace

std::vector<Face> read_page(const cv::Mat1b& image, const ReadOptions& options) {
  const Pyramid pyramid(image);
  if (options.mode == Mode::kZone) return {Face{search_for_zone(pyramid, options.today, {})}};
  return PageReader(pyramid, options).read();
}

}  // namespace idlens::ocr
