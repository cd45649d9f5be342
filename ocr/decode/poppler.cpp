#include "ocr/decode/poppler.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <sstream>

#include "ocr/decode/child_process.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

using Code = ImageError::Code;
using Ending = ChildResult::Ending;

/// On the clock. Only a program that gets next to no processor time lasts so long.
constexpr std::chrono::seconds kLongestWait{60};
constexpr std::size_t kMemoryBytes = std::size_t{1} << 30;
/// Beside the file and the page, this is enough for nearly every PDF.
constexpr std::int64_t kUsualWorkBytes = std::int64_t{24} << 20;
constexpr std::int64_t kReportBytes = std::int64_t{4} << 20;
constexpr auto kOutputBytes =
    static_cast<std::size_t>(1.1 * std::max<double>(kMostPdfPagePixels, 3 * kMostColourPixels));
/// The format allows 200, but converters write a point for each pixel of a photo.
constexpr double kLongestInches = 2000;

/// From the report of pdfinfo.
std::vector<PdfPage> pages_in(const std::string& report) {
  // The last, since the file's title comes before it and may say anything.
  const std::size_t start = report.rfind("Pages:");
  require_intact(start != std::string::npos);
  std::istringstream lines(report.substr(start));
  std::string line;
  std::int64_t count = 0;
  lines >> line >> count;
  require_allowed_pages(count);

  std::vector<PdfPage> pages;
  while (std::getline(lines, line)) {
    cv::Size2d points;
    if (std::sscanf(line.c_str(), "Page %*d size: %lf x %lf", &points.width, &points.height) != 2) continue;
    const auto is_sane = [](double side) { return side >= 1 && side <= kLongestInches * kPointsPerInch; };
    require_intact(is_sane(points.width) && is_sane(points.height));
    pages.push_back({points / kPointsPerInch});
  }
  require_intact(std::ssize(pages) == count);
  return pages;
}

/// From the report of pdfimages.
void add_pictures(const std::string& report, std::vector<PdfPage>& pages) {
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    // Page, number, type, width, height, six or seven more, resolution across and down, size, ratio.
    std::istringstream words(line);
    const std::vector<std::string> columns(std::istream_iterator<std::string>(words), {});
    const auto number = [&](std::size_t column) { return std::atof(columns[column].c_str()); };
    if (columns.size() < 15 || number(0) < 1 || number(0) > pages.size()) continue;
    require_allowed_size(std::max<std::int64_t>(number(3), 1), std::max<std::int64_t>(number(4), 1),
                         kMaxFilePixels);
    pages[number(0) - 1].pictures.push_back(
        {{number(3), number(4)}, {number(columns.size() - 4), number(columns.size() - 3)}});
  }
}

/// From a PGM or PPM file.
cv::Mat from_netpbm(const std::string& file, Detail detail) {
  cv::Size size;
  require_intact(std::sscanf(file.substr(0, 32).c_str(), "P%*d %d %d", &size.width, &size.height) == 2);
  require_allowed_size(size.width, size.height);
  cv::Mat pixels = blank_pixels(size, detail);
  const std::size_t bytes = pixels.total() * pixels.channels();
  require_intact(bytes < file.size());
  file.copy(pixels.ptr<char>(), bytes, file.size() - bytes);
  return pixels;
}

}  // namespace

std::vector<PdfPage> Poppler::list_pages() {
  std::vector<PdfPage> pages = pages_in(run({"pdfinfo"}, 1, kMaxPages, kReportBytes).text);
  add_pictures(run({"pdfimages", "-list"}, 1, static_cast<int>(pages.size()), kReportBytes).text, pages);
  return pages;
}

DecodedImage Poppler::draw(int number, const PdfPage& page, Detail detail) {
  const double dots_per_inch = dots_per_inch_for(page);
  const double area = page.inches.area() * dots_per_inch * dots_per_inch;
  const int reduction = reduction_for(detail, area);
  // A hair under, or Poppler stretches a picture that fills the page by one pixel, which blurs it.
  const std::string resolution = std::to_string(dots_per_inch / reduction * 0.99998);
  std::vector<std::string> command{"pdftoppm", "-cropbox", "-r", resolution};
  if (detail != Detail::kColour) command.emplace_back("-gray");
  const auto bytes =
      static_cast<std::int64_t>(area / reduction / reduction * (detail == Detail::kColour ? 3 : 1));
  Output output = run(std::move(command), number, number, bytes);
  const cv::Mat pixels = from_netpbm(output.text, detail);
  return {pixels, 1, cv::Size2f(reduction, reduction), pixels.size() * reduction, std::move(output.lease)};
}

Poppler::Output Poppler::run(std::vector<std::string> command, int first, int last,
                             std::int64_t output_bytes) {
  command.insert(command.end(), {"-f", std::to_string(first), "-l", std::to_string(last), "-"});
  // A modest share first, so that other images are decoded meanwhile.
  const std::int64_t most = std::min<std::int64_t>(most_decode_bytes(), kMemoryBytes + output_bytes);
  const std::int64_t usual = std::min(most, kUsualWorkBytes + 2 * std::ssize(file_) + 3 * output_bytes);
  std::shared_ptr<MemoryLease> lease;
  ChildResult result{};
  for (const std::int64_t bytes : {usual, most}) {
    lease.reset();
    lease = std::make_shared<MemoryLease>(bytes);
    const auto resident = static_cast<std::size_t>(std::max<std::int64_t>(bytes - output_bytes, 0));
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(std::min(time_.left(), for_one_run_));
    result = run_child(command, file_, {kLongestWait, seconds, kMemoryBytes, kOutputBytes, resident});
    time_.spend(result.processor_time);
    if (result.ending != Ending::kOutgrown || bytes == most) break;
  }

  if (result.ending == Ending::kNotInstalled) {
    throw DecodeFailure(Code::kNoPdfTools,
                        "cannot be read, because pdftoppm, pdfinfo and pdfimages are not all on idlens's "
                        "PATH. Install poppler-utils, or send the page as an image.");
  }
  require_within_means(result.ending != Ending::kStopped && result.ending != Ending::kOutgrown);
  // The key that names the cipher is itself never enciphered.
  if (result.ending == Ending::kFailed && file_.find("/Encrypt") != std::string_view::npos) {
    throw DecodeFailure(Code::kLocked, "is locked with a password. Open it, and save a copy without one.");
  }
  require_intact(result.ending == Ending::kSucceeded);
  return {std::move(result.output), std::move(lease)};
}

}  // namespace idlens::ocr
