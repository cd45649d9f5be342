// A flat, upright view of part of the image.
#pragma once

#include <opencv2/core/mat.hpp>

#include "ocr/pyramid.h"
#include "ocr/reading.h"

namespace idlens::ocr {

/// "Flat pixels" everywhere in print/ are those of this view.
struct PageFrame {
  cv::Matx33f to_image;
  cv::Size size;

  [[nodiscard]] cv::Point2f image_point(cv::Point2f flat) const;
  /// The brightness over a grid of flat points, which begins at `origin`.
  [[nodiscard]] cv::Mat1b sample(const Pyramid& pyramid, cv::Point2f origin, cv::Point2f across,
                                 cv::Point2f down, cv::Size grid) const;
  [[nodiscard]] cv::Mat1b flatten(const Pyramid& pyramid) const;
  /// As a result gives a box.
  [[nodiscard]] Quad quad(cv::Rect2f flat) const;
};

struct FoundPage {
  PageFrame frame;  ///< Where its printed fields may be.
  Quad outline;     ///< An estimate, by a layout's standard size or by how far the text reaches.
};

/// The zone must have cells.
FoundPage page_over(const Reading& zone);

}  // namespace idlens::ocr
