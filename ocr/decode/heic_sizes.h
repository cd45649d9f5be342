// The sizes in a HEIC file that libheif acts on but does not tell of.
#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

/// Of the pictures and their tiles, before any is cropped, the largest first. Throws a DecodeFailure when one
/// is over the limit, or when the video decoder's configuration asks for more than any of them.
std::vector<cv::Size> stated_heic_sizes(Bytes file);

}  // namespace idlens::ocr
