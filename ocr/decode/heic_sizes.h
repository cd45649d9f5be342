// The sizes in a HEIC file that libheif acts on but does not tell of.
#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

/// A picture is coded in whole blocks of at most this side.
inline constexpr int kLargestHeicBlock = 64;

/// Of the pictures and their tiles, before any is cropped, the largest first. Throws a DecodeFailure when one
/// is over the limit, or when the video decoder would be given a larger picture than any of them, or many
/// more.
std::vector<cv::Size> stated_heic_sizes(Bytes file);

}  // namespace idlens::ocr
