#include "ocr/zone/search.h"

#include <algorithm>

#include "ocr/zone/find_regions.h"
#include "ocr/zone/judge_zone.h"
#include "ocr/zone/quality.h"
#include "ocr/zone/spot_glyphs.h"

namespace idlens::ocr {
namespace {

constexpr std::size_t kRegionsPerLevel = 3;
/// Bounds the time spent on a page that is full of zone-like text.
constexpr std::size_t kMostRegionsRead = 4;
/// Other print never reads this well.
constexpr float kMeritOfAZone = 35;
constexpr float kShareOfAZone = 0.8F;

/// The side, in pixels, of a page that the finder would have seen on a coarser level.
constexpr float kLargestPage = 230;

constexpr std::pair<bool, bool> kTurns[] = {{false, false}, {false, true}, {true, true}, {true, false}};
/// Enough, in steps, to take in the rest of the longest zone, whichever end of it was found.
cv::Size2f wide_margins(const Region& part) {
  return {std::max(40.F, 2 * (mrz::kMaxWidth + 8 - part.size.width)), 12};
}

/// Level 1 already shows the finder characters of 4.5 pixels, the least that can be read, so the full size is
/// searched only when it is cheap.
bool is_worth_searching(const Pyramid& pyramid, int level) {
  return pyramid.level(level).total() <= (level == 0 ? 700'000U : 4'000'000U);
}

/// Whether the rows were found whole. If so, what doubt is left lies in the image, and reading again until
/// some attempt came out surer would only let wrong reads pass.
bool is_whole(const JudgedZone& zone) {
  const Reading& reading = zone.reading;
  if (reading.verdict == Verdict::kCropped)
    return zone.sure_share > 0.93F && reading.document->warnings.empty() && zone.checks_held > 0;
  return reading.doubt < 0.3F;
}

/// In some doubt, but of no more than a character or two.
bool deserves_a_closer_look(const JudgedZone& zone) {
  return zone.reading.doubt > kMostDoubt / 10 && zone.sure_share > 0.98F && zone.reading.cut_sides.empty();
}

bool contains(const Region& region, cv::Point2f point) {
  const cv::Point2f place = Glyph{{}, region.step, quarter_turn(region.step)}.measure(point - region.centre);
  return std::abs(place.x) <= region.size.width / 2 + 1 && std::abs(place.y) <= region.size.height / 2 + 1;
}

class ZoneSearch {
 public:
  ZoneSearch(const Pyramid& pyramid, std::chrono::year_month_day today, std::span<const Quad> taken)
      : pyramid_(pyramid), today_(today), taken_(taken) {}

  Reading run(double page_area) && {
    for (int level = pyramid_.levels() - 1; level >= 0 && is_worth_searching(pyramid_, level); --level) {
      if (std::sqrt(page_area) > kLargestPage * (1 << level)) break;
      std::vector<Region> regions = find_regions(pyramid_, level);
      std::erase_if(regions, [&](const Region& region) {
        return is_inside({region.centre.x, region.centre.y}, taken_);
      });
      regions.resize(std::min(regions.size(), kRegionsPerLevel));
      for (const Region& region : regions) {
        read_region(region);
        if (is_whole(best_)) return std::move(best_.reading);
      }
      // A finer level would only find the same zone again.
      if (best_.merit > kMeritOfAZone && best_.sure_share > kShareOfAZone) break;
    }
    if (best_.reading.verdict == Verdict::kAbsent)
      best_.reading.quality_issues = find_quality_issues(pyramid_);
    return std::move(best_.reading);
  }

 private:
  void read_region(const Region& region) {
    if (read_.size() == kMostRegionsRead) return;
    if (std::ranges::any_of(read_, [&](const Region& done) { return contains(done, region.centre); })) return;
    std::vector<Row> rows = rows_in(region, kRegionMargins);
    if (rows.empty()) return;
    judge(rows);
    // Beside a document that is found already, most candidates are only print.
    if (is_whole(best_) || (!taken_.empty() && best_.merit < kMeritOfAZone)) return;

    // The rows give the angle, pitch and perspective better than the finder did.
    if (std::vector<Row> wider = rows_in(region_of(rows), wide_margins(region_of(rows))); !wider.empty())
      rows = std::move(wider);
    // The spotter can mistake the way up, most of all in a mirrored photo.
    for (const auto& [backwards, head_down] : kTurns) {
      if (judge(turned(rows, backwards, head_down)) || is_whole(best_)) break;
    }
    read_.push_back(region_of(rows));
  }

  [[nodiscard]] std::vector<Row> rows_in(Region region, cv::Size2f margins) const {
    region.size += margins;
    return fit_rows(spot_glyphs(pyramid_, region));
  }

  /// Keeps the best reading so far, and tells whether this one is plainly the right way up.
  bool judge(std::span<const Row> rows) {
    const auto look = [&](Care care) {
      return judge_zone(pyramid_, read_text(pyramid_, rows, today_, care), today_);
    };
    JudgedZone zone = look(Care::kQuick);
    // The closer look stands, whether it is surer or not.
    if (deserves_a_closer_look(zone)) zone = look(Care::kThorough);
    const bool is_upright = zone.checks_held >= 3;
    if (is_whole(zone) || zone.rank > best_.rank) best_ = std::move(zone);
    return is_upright;
  }

  const Pyramid& pyramid_;
  std::chrono::year_month_day today_;
  std::span<const Quad> taken_;
  JudgedZone best_;
  std::vector<Region> read_;
};

}  // namespace

Reading search_for_zone(const Pyramid& pyramid, std::chrono::year_month_day today,
                        std::span<const Quad> taken, double page_area) {
  return ZoneSearch(pyramid, today, taken).run(page_area);
}

}  // namespace idlens::ocr
