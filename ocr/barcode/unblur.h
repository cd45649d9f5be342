// Restores the bars of blurred PDF417 codewords, from the rule that each has four bars and four spaces.
#pragma once

#include <opencv2/core/mat.hpp>

namespace idlens::ocr {

/// Takes whole codewords side by side, one value for each module, with mid-grey at zero. `spill` is the share
/// of a module's light that falls on each neighbour. Gives the likeliest modules: 0 for black, 255 for white.
cv::Mat1b unblur(const cv::Mat1f& modules, float spill);

}  // namespace idlens::ocr
