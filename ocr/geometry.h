// Places in the image, in image pixels.
#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core/types.hpp>

namespace idlens::ocr {

inline float length(cv::Point2f vector) { return std::sqrt(vector.dot(vector)); }
inline cv::Point2f unit(cv::Point2f vector) { return vector / length(vector); }
inline cv::Point2f quarter_turn(cv::Point2f vector) { return {-vector.y, vector.x}; }

/// The unit vector at half the angle. Networks give directions doubled, so that opposite ones are the same.
inline cv::Point2f halve_angle(cv::Point2f doubled) {
  const float angle = std::atan2(doubled.y, doubled.x) / 2;
  return {std::cos(angle), std::sin(angle)};
}

/// The place of one character.
struct Glyph {
  cv::Point2f centre;
  cv::Point2f step;  ///< To the next character.
  cv::Point2f down;  ///< From the top of a capital to its foot.

  /// A vector in this glyph's terms: x in steps, y in capital heights.
  [[nodiscard]] cv::Point2f measure(cv::Point2f vector) const {
    return cv::Point2f(vector.cross(down), step.cross(vector)) / step.cross(down);
  }
  [[nodiscard]] cv::Point2f at(float steps, float heights) const {
    return centre + step * steps + down * heights;
  }
  [[nodiscard]] Glyph moved(float steps, float heights) const { return {at(steps, heights), step, down}; }

  /// Whether a box that reaches this far from the centre lies wholly in an image of this size.
  [[nodiscard]] bool fits(cv::Size frame, float steps, float heights) const {
    const float reach_x = std::abs(step.x * steps) + std::abs(down.x * heights);
    const float reach_y = std::abs(step.y * steps) + std::abs(down.y * heights);
    return centre.x - reach_x >= -0.5F && centre.x + reach_x <= frame.width - 0.5F &&
           centre.y - reach_y >= -0.5F && centre.y + reach_y <= frame.height - 0.5F;
  }
  /// Whether enough of the character is in the frame for the reader to have been trained to name it.
  [[nodiscard]] bool is_in(cv::Size frame) const { return fits(frame, 0.2F, 0.3F); }
};

/// A rectangle on the page that may hold a zone.
struct Region {
  cv::Point2f centre;
  cv::Point2f step;  ///< At the centre, to the next character or the one before: that is not known yet.
  cv::Size2f size;   ///< In steps, along the lines and across them.
  float taper = 0;   ///< Perspective: how much further from the camera each step leads, as a share.

  /// The square of one step that lies this many steps from the centre.
  [[nodiscard]] Glyph square_at(float along, float across) const {
    const float scale = 1 / std::max(0.3F, 1 + taper * along);
    const cv::Point2f down = quarter_turn(step);
    return {centre + (step * along + down * across) * scale,
            (step - down * (taper * across)) * (scale * scale), down * scale};
  }
};

}  // namespace idlens::ocr
