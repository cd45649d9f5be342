// Places in the input image. Plain data, free of OpenCV.
#pragma once

#include <array>
#include <span>

namespace idlens::ocr {

/// In pixels of the input image, after its EXIF orientation is applied.
struct Point {
  float x = 0;
  float y = 0;
};

/// Top left, top right, bottom right and bottom left, as the text reads.
using Quad = std::array<Point, 4>;

/// Whether it is inside any of them.
bool is_inside(Point point, std::span<const Quad> outlines);
double area_of(const Quad& outline);

}  // namespace idlens::ocr
