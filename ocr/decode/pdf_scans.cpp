#include "ocr/decode/pdf_scans.h"

#define POINTERHOLDER_TRANSITION 4  // Silences a notice in qpdf 11.
#include <turbojpeg.h>

#include <algorithm>
#include <qpdf/BufferInputSource.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFLogger.hh>
#include <qpdf/QPDFMatrix.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

using Object = QPDFObjectHandle;
using Rectangle = QPDFObjectHandle::Rectangle;

/// qpdf runs in our own process, so it sees this much of a file. The pictures are not read through it.
constexpr std::int64_t kMostBytesRead = 256 << 10;
/// As stored. Deflated, they may be a thousand times as many.
constexpr int kMostDrawingBytes = 256;
/// Of a side. Pages are stated to a point or so.
constexpr double kTolerance = 0.002;

/// They set what a picture does not use, or clip to a rectangle that has been found to be the page.
constexpr std::string_view kHarmlessOperators[] = {"g", "G", "rg", "RG", "i", "j", "J", "ri", "w", "W", "n"};
/// Any other may mask, invert or hide the picture.
constexpr std::string_view kPlainPictureKeys[] = {"/BitsPerComponent", "/ColorSpace",  "/Filter", "/Height",
                                                  "/Intent",           "/Interpolate", "/Length", "/Name",
                                                  "/Subtype",          "/Type",        "/Width"};

void require_plain(bool plain) {
  if (!plain) throw std::domain_error("not a plain scan");
}

class RationedSource : public BufferInputSource {
 public:
  explicit RationedSource(Buffer& file) : BufferInputSource("", &file) {}

  std::size_t read(char* target, std::size_t count) override {
    require_plain((left_ -= static_cast<std::int64_t>(count)) >= 0);
    return BufferInputSource::read(target, count);
  }

  qpdf_offset_t findAndSkipNextEOL() override {
    const qpdf_offset_t start = tell();
    const qpdf_offset_t end = BufferInputSource::findAndSkipNextEOL();
    left_ -= tell() - start;
    return end;
  }

 private:
  std::int64_t left_ = kMostBytesRead;
};

cv::Size2d size_of(const Rectangle& box) { return {box.urx - box.llx, box.ury - box.lly}; }

bool is_same(const Rectangle& box, const Rectangle& page) {
  const cv::Size2d slack = size_of(page) * kTolerance;
  return std::abs(box.llx - page.llx) < slack.width && std::abs(box.urx - page.urx) < slack.width &&
         std::abs(box.lly - page.lly) < slack.height && std::abs(box.ury - page.ury) < slack.height;
}

/// PDF lets one thing stand for a list of one.
Object only_one(Object object) {
  return object.isArray() && object.getArrayNItems() == 1 ? object.getArrayItem(0) : object;
}

/// Follows a page's drawing, which must be of one upright picture that fills it.
class Drawing : public Object::ParserCallbacks {
 public:
  explicit Drawing(Rectangle page) : page_(page) {}

  void handleObject(Object object) override {
    if (!object.isOperator()) return operands_.push_back(object);
    perform(object.getOperatorValue(), Object::newArray(std::exchange(operands_, {})));
  }
  void handleEOF() override {}

  std::string picture_name;

 private:
  void perform(const std::string& name, Object operands) {
    if (name == "q") {
      matrices_.push_back(matrices_.back());
    } else if (name == "Q") {
      require_plain(matrices_.size() > 1);
      matrices_.pop_back();
    } else if (name == "cm") {
      const QPDFMatrix step(operands.getArrayAsMatrix());
      require_plain(step.a > 0 && step.b == 0 && step.c == 0 && step.d > 0);
      matrices_.back().concat(step);
    } else if (name == "re") {
      const auto number = [&](int index) { return operands.getArrayItem(index).getNumericValue(); };
      require_plain(operands.getArrayNItems() == 4 && number(2) > 0 && number(3) > 0);
      require_page({number(0), number(1), number(0) + number(2), number(1) + number(3)});
    } else if (name == "Do") {
      require_plain(picture_name.empty());
      require_page({0, 0, 1, 1});
      picture_name = only_one(operands).getName();
    } else {
      require_plain(std::ranges::count(kHarmlessOperators, name) > 0);
    }
  }

  void require_page(Rectangle box) {
    require_plain(is_same(matrices_.back().transformRectangle(box), page_));
  }

  Rectangle page_;
  std::vector<Object> operands_;
  std::vector<QPDFMatrix> matrices_{QPDFMatrix()};
};

Object sole_picture_of(QPDFPageObjectHelper& page, Rectangle box) {
  Object notes = page.getObjectHandle().getKey("/Annots");
  require_plain(notes.isNull() || notes.getArrayNItems() == 0);
  Object content = only_one(page.getObjectHandle().getKey("/Contents")).getDict();
  Object filter = only_one(content.getKey("/Filter"));
  require_plain(content.getKey("/Length").getIntValue() <= kMostDrawingBytes &&
                !content.hasKey("/DecodeParms") &&
                (filter.isNull() || filter.isNameAndEquals("/FlateDecode")));
  Drawing drawing(box);
  page.parseContents(&drawing);
  return page.getAttribute("/Resources", false).getKey("/XObject").getKey(drawing.picture_name);
}

/// Zero for a space in which the JPEG's samples do not mean what they do in a file of its own.
long long channels_of(Object space) {
  if (space.isArray() && space.getArrayItem(0).isNameAndEquals("/ICCBased"))
    return space.getArrayItem(1).getDict().getKey("/N").getIntValue();
  return space.isNameAndEquals("/DeviceGray") ? 1 : space.isNameAndEquals("/DeviceRGB") ? 3 : 0;
}

/// The JPEG and its size, which must be as the PDF describes it.
std::pair<Bytes, cv::Size> jpeg_of(Object picture, Bytes file) {
  Object keys = picture.getDict();
  for (const std::string& key : keys.getKeys()) require_plain(std::ranges::count(kPlainPictureKeys, key) > 0);
  const auto start = static_cast<std::size_t>(picture.getParsedOffset());
  const std::size_t length = keys.getKey("/Length").getUIntValue();
  require_plain(picture.isImage() && only_one(keys.getKey("/Filter")).isNameAndEquals("/DCTDecode") &&
                start < file.size() && length <= file.size() - start);

  const Bytes jpeg = file.subspan(start, length);
  const std::unique_ptr<void, decltype(&tjDestroy)> reader(tjInitDecompress(), tjDestroy);
  cv::Size size;
  int sampling = 0;
  int space = 0;
  require_plain(tjDecompressHeader3(reader.get(), jpeg.data(), jpeg.size(), &size.width, &size.height,
                                    &sampling, &space) == 0);
  const int channels = space == TJCS_GRAY ? 1 : space == TJCS_YCbCr ? 3 : -1;
  require_plain(channels == channels_of(keys.getKey("/ColorSpace")) &&
                size.width == keys.getKey("/Width").getIntValue() &&
                size.height == keys.getKey("/Height").getIntValue() && !size.empty() &&
                cv::Size2d(size).area() <= kMostPdfPagePixels);
  return {jpeg, size};
}

ScannedPage scanned_page(QPDFPageObjectHelper page, Bytes file) {
  const Rectangle box = page.getMediaBox().getArrayAsRectangle();
  require_plain(is_same(page.getCropBox().getArrayAsRectangle(), box));
  const auto [jpeg, pixels] = jpeg_of(sole_picture_of(page, box), file);
  const cv::Size2d inches = size_of(box) / kPointsPerInch;
  const cv::Size2d dots_per_inch(pixels.width / inches.width, pixels.height / inches.height);
  require_plain(std::abs(dots_per_inch.aspectRatio() - 1) < 5 * kTolerance);

  constexpr int kTurns[] = {1, 6, 3, 8};
  Object rotation = page.getAttribute("/Rotate", false);
  const long long degrees = rotation.isNull() ? 0 : rotation.getIntValue();
  require_plain(degrees % 90 == 0);
  return {{.inches = inches, .pictures = {{pixels, dots_per_inch}}}, jpeg, kTurns[degrees / 90 & 3]};
}

}  // namespace

std::vector<ScannedPage> find_scanned_pages(Bytes file) {
  // qpdf counts offsets from the header.
  if (!as_text(file).starts_with("%PDF-")) return {};
  // Some complaints go round the suppression below, and they may quote the document.
  [[maybe_unused]] static const bool silenced =
      (QPDFLogger::defaultLogger()->setError(QPDFLogger::defaultLogger()->discard()), true);
  try {
    Buffer buffer(const_cast<std::uint8_t*>(file.data()), file.size());
    QPDF pdf;
    pdf.setSuppressWarnings(true);
    pdf.setAttemptRecovery(false);
    // Such streams, and the streams of objects that they lead to, may unpack to anything.
    pdf.setIgnoreXRefStreams(true);
    pdf.processInputSource(std::make_shared<RationedSource>(buffer));
    require_plain(!pdf.isEncrypted() && !pdf.getTrailer().hasKey("/XRefStm"));
    // qpdf passes over a page that it cannot find, and version 12 then mends this count.
    const auto count = pdf.getRoot().getKey("/Pages").getKey("/Count").getUIntValue();
    require_plain(count <= kMaxPages && pdf.getAllPages().size() == count);
    std::vector<ScannedPage> pages;
    for (const Object& page : pdf.getAllPages()) pages.push_back(scanned_page(page, file));
    require_plain(!pdf.anyWarnings());
    return pages;
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace idlens::ocr
