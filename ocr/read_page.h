// One picture to the faces of documents in it.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "ocr/face.h"

namespace idlens::ocr {

/// Gives one face at least. With no document in the picture it is empty but for its quality issues.
/// Boxes are in the pixels of `image`.
std::vector<Face> read_page(const cv::Mat1b& image, const ReadOptions& options);

}  // namespace idlens::ocr
