// What the video decoder is given for one picture of a HEIC file. It has no limits of its own, and would play
// a whole film at any size that the data names.
#pragma once

#include <functional>
#include <string_view>

#include "ocr/decode/heic_items.h"

namespace idlens::ocr {

/// A picture is coded in whole blocks of at most this side.
inline constexpr int kLargestHevcBlock = 64;

/// The memory to decode the picture that the item states.
double hevc_decoder_bytes(const HeicItem& item);

/// Gives the parameter sets and then the slices. Throws a DecodeFailure for a second picture, and for one
/// that needs more memory than the item states.
void for_each_hevc_unit(const HeicItem& item, const std::function<void(std::string_view)>& take);

}  // namespace idlens::ocr
