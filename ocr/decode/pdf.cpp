// Poppler is large, and its licence is the GPL, so its programs are run instead of its library.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <memory>
#include <sstream>

#include "ocr/decode/child_process.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/pdf_resolution.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

using Code = ImageError::Code;
using Ending = ChildResult::Ending;
using std::chrono::steady_clock;

constexpr std::chrono::seconds kTimeForFile{60};
constexpr std::chrono::seconds kProcessorTimeForPage{10};
constexpr std::chrono::seconds kProcessorTimeToListPage{2};
constexpr std::size_t kMemoryBytes = std::size_t{1} << 30;
/// Beside the file and the page, this is enough for nearly every PDF.
constexpr std::int64_t kUsualWorkBytes = std::int64_t{24} << 20;
constexpr std::int64_t kReportBytes = std::int64_t{4} << 20;
constexpr auto kOutputBytes =
    static_cast<std::size_t>(1.1 * std::max<double>(kMostPdfPagePixels, 3 * kMostColourPixels));
constexpr double kPointsPerInch = 72;
/// The format allows 200, but converters write a point for each pixel of a photo.
constexpr double kLongestInches = 2000;

bool contains(std::string_view file, std::string_view word) {
  return file.find(word) != std::string_view::npos;
}

struct Output {
  std::string text;
  std::shared_ptr<MemoryLease> lease;
};

/// Runs Poppler's programs on one file, within one allowance of time. For one thread at a time.
class Poppler {
 public:
  explicit Poppler(std::string_view file) : file_(file) {}

  /// Gives what the program writes about the pages from first to last, which is about `output_bytes`.
  Output run(std::vector<std::string> command, int first, int last,
             std::int64_t output_bytes = kReportBytes) {
    command.insert(command.end(), {"-f", std::to_string(first), "-l", std::to_string(last), "-"});
    // Listing draws nothing, so it is the quick way to refuse a file that unpacks to gigabytes.
    const std::chrono::seconds processor_time =
        command.front() == "pdftoppm"
            ? kProcessorTimeForPage
            : std::min(kProcessorTimeForPage, kProcessorTimeToListPage * (last - first + 1));
    // A modest share first, so that other images are decoded meanwhile.
    const std::int64_t most = std::min<std::int64_t>(most_decode_bytes(), kMemoryBytes + output_bytes);
    const std::int64_t usual = std::min(most, kUsualWorkBytes + 2 * std::ssize(file_) + 3 * output_bytes);
    std::shared_ptr<MemoryLease> lease;
    ChildResult result{};
    for (const std::int64_t bytes : {usual, most}) {
      lease.reset();
      lease = std::make_shared<MemoryLease>(bytes);
      const auto resident = static_cast<std::size_t>(std::max<std::int64_t>(bytes - output_bytes, 0));
      const steady_clock::time_point start = steady_clock::now();
      result = run_child(command, file_, {time_left_, processor_time, kMemoryBytes, kOutputBytes, resident});
      time_left_ -= steady_clock::now() - start;
      if (result.ending != Ending::kOutgrown || bytes == most) break;
    }

    if (result.ending == Ending::kNotInstalled) {
      throw DecodeFailure(Code::kNoPdfTools,
                          "cannot be read, because pdftoppm, pdfinfo and pdfimages are not all on idlens's "
                          "PATH. Install poppler-utils, or send the page as an image.");
    }
    if (result.ending == Ending::kStopped || result.ending == Ending::kOutgrown) {
      throw DecodeFailure(
          Code::kTooComplex,
          "could not be drawn within the limits on time and memory. Send the page as an image.");
    }
    // The key that names the cipher is itself never enciphered.
    if (result.ending == Ending::kFailed && contains(file_, "/Encrypt")) {
      throw DecodeFailure(Code::kLocked, "is locked with a password. Open it, and save a copy without one.");
    }
    require_intact(result.ending == Ending::kSucceeded);
    return {std::move(result.output), std::move(lease)};
  }

 private:
  std::string_view file_;
  steady_clock::duration time_left_ = kTimeForFile;
};

/// Poppler would draw what is left of some truncated files, and leave the rest white.
bool has_its_end(std::string_view file) {
  const std::size_t end = file.rfind("startxref");
  return end != std::string_view::npos && !contains(file.substr(end), " obj");
}

std::vector<PdfPage> list_pages(Poppler& poppler) {
  const std::string report = poppler.run({"pdfinfo"}, 1, kMaxPages).text;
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

void add_pictures(Poppler& poppler, std::vector<PdfPage>& pages) {
  std::istringstream lines(poppler.run({"pdfimages", "-list"}, 1, static_cast<int>(pages.size())).text);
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

DecodedImage draw(Poppler& poppler, int number, const PdfPage& page, Detail detail) {
  const double dots_per_inch = dots_per_inch_for(page);
  const double area = page.inches.area() * dots_per_inch * dots_per_inch;
  const int reduction = reduction_for(detail, area);
  // A hair under, or Poppler stretches a picture that fills the page by one pixel, which blurs it.
  const std::string resolution = std::to_string(dots_per_inch / reduction * 0.99998);
  std::vector<std::string> command{"pdftoppm", "-cropbox", "-r", resolution};
  if (detail != Detail::kColour) command.emplace_back("-gray");
  const auto bytes =
      static_cast<std::int64_t>(area / reduction / reduction * (detail == Detail::kColour ? 3 : 1));
  Output output = poppler.run(std::move(command), number, number, bytes);
  const cv::Mat pixels = from_netpbm(output.text, detail);
  return {pixels, 1, cv::Size2f(reduction, reduction), pixels.size() * reduction, std::move(output.lease)};
}

}  // namespace

std::vector<PageDecoder> open_pdf(Bytes file) {
  require_intact(has_its_end(as_text(file)));
  const auto poppler = std::make_shared<Poppler>(as_text(file));
  std::vector<PdfPage> pages = list_pages(*poppler);
  add_pictures(*poppler, pages);
  // Text needs a font, which only a compressed stream of objects could hide.
  const bool may_have_text = contains(as_text(file), "/Font") || contains(as_text(file), "/ObjStm");
  for (PdfPage& page : pages) page.may_have_text = may_have_text;

  std::vector<PageDecoder> decoders;
  decoders.reserve(pages.size());
  for (int number = 1; PdfPage & page : pages) {
    decoders.emplace_back([poppler, number = number++, page = std::move(page)](Detail detail) {
      return draw(*poppler, number, page, detail);
    });
  }
  return decoders;
}

}  // namespace idlens::ocr
