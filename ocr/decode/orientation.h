// EXIF orientation: how stored pixels are turned for display.
#pragma once

#include <opencv2/core/types.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/quad.h"

namespace idlens::ocr {

/// From an EXIF block, with or without its "Exif" header; 1 when it states none.
int exif_orientation(Bytes exif);

/// Where a point of the stored pixels is in the image as displayed.
Point to_upright(Point stored, cv::Size stored_size, int orientation);

/// The one orientation that does what the two do in turn.
int followed_by(int first, int second);

inline int inverse_of(int orientation) { return orientation == 6 ? 8 : orientation == 8 ? 6 : orientation; }

}  // namespace idlens::ocr
