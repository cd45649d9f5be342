// Tesseract, set up to read one line of print.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace idlens::ocr {

struct Opinion {
  std::string text;      ///< UTF-8.
  float confidence = 0;  ///< From 0 to 1.
};

/// Reads one line, with an engine that the calling thread makes once and keeps.
Opinion read_with_tesseract(const cv::Mat1b& line);

}  // namespace idlens::ocr
