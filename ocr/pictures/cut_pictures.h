// The portrait and the crop of a document that has been read.
#pragma once

#include <opencv2/core/mat.hpp>

#include "ocr/face.h"

namespace idlens::ocr {

/// Fills in those of the face's pictures that are asked for and can be found. There are `scale` pixels of
/// `rgb` to one of the face's boxes.
void cut_pictures(const cv::Mat3b& rgb, float scale, const ReadOptions& options, Face& face);

}  // namespace idlens::ocr
