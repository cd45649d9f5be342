#include "ocr/print/tesseract_engine.h"

#include <omp.h>
#include <tesseract/baseapi.h>

#include <memory>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "ocr/embed.h"

IDLENS_EMBED(char, idlens_latin, IDLENS_LATIN_NETWORK);

namespace idlens::ocr {
namespace {

std::unique_ptr<tesseract::TessBaseAPI> make_engine() {
  // Callers give each image a thread, and Tesseract's own threads would only slow it down.
  omp_set_max_active_levels(0);
  auto engine = std::make_unique<tesseract::TessBaseAPI>();
  // This one belongs to the process, so a second thread must not write it while the first reads it.
  [[maybe_unused]] static const bool silenced = engine->SetVariable("debug_file", "/dev/null");
  const std::vector<std::string> names = {"tessedit_do_invert"};
  const std::vector<std::string> values = {"0"};
  if (engine->Init(idlens_latin, idlens_latin_size, "Latin", tesseract::OEM_LSTM_ONLY, nullptr, 0, &names,
                   &values, false, nullptr) != 0) {
    throw std::runtime_error("Tesseract refused its language data");
  }
  engine->SetPageSegMode(tesseract::PSM_RAW_LINE);
  return engine;
}

/// Divides by the paper's brightness, and whitens what is as pale as a security pattern.
cv::Mat1b clear_background(const cv::Mat1b& line) {
  cv::Mat1b paper;
  cv::morphologyEx(line, paper, cv::MORPH_CLOSE, cv::Mat1b(line.rows / 3, line.rows / 3, 1));
  cv::blur(paper, paper, {line.rows / 2, line.rows / 2});
  cv::Mat1b cleared;
  cv::divide(line, paper, cleared, 255);
  double ink = 0;
  cv::minMaxIdx(cleared, &ink);
  const double gain = 255 / std::max(1., 0.8 * (255 - ink));
  cleared.convertTo(cleared, CV_8U, gain, -ink * gain);
  cv::copyMakeBorder(cleared, cleared, 2, 2, 8, 8, cv::BORDER_CONSTANT, 255);
  return cleared;
}

}  // namespace

Opinion read_with_tesseract(const cv::Mat1b& line) {
  thread_local const std::unique_ptr<tesseract::TessBaseAPI> engine = make_engine();
  const cv::Mat1b cleared = clear_background(line);
  engine->SetImage(cleared.data, cleared.cols, cleared.rows, 1, static_cast<int>(cleared.step));
  engine->SetSourceResolution(300);
  const std::unique_ptr<char[]> text(engine->GetUTF8Text());
  Opinion opinion{text ? text.get() : "", engine->MeanTextConf() / 100.F};
  opinion.text.erase(opinion.text.find_last_not_of(" \n") + 1);
  engine->Clear();
  return opinion;
}

}  // namespace idlens::ocr
