// Where a PDF417 symbol lies, in image pixels. Every codeword ends white and the next begins black, so the
// edges of its columns show as unbroken lines even where blur has merged the bars between them.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

namespace idlens::ocr {

inline constexpr int kCodewordModules = 17;
inline constexpr std::string_view kStartPattern = "11111111010101000";
inline constexpr std::string_view kStopPattern = "111111101000101001";

/// The line along which a column begins.
struct ColumnEdge {
  cv::Point2f top;
  cv::Point2f bottom;

  [[nodiscard]] cv::Point2f at(float share) const { return top + (bottom - top) * share; }
  [[nodiscard]] ColumnEdge moved(cv::Point2f by) const { return {top + by, bottom + by}; }
};

/// From the edge of the start pattern to the last bar of the stop pattern. In a mirrored picture the tops
/// are at the symbol's last row.
using Symbol = std::vector<ColumnEdge>;

/// Fills `points` with the centres of an even grid between two edges.
inline void lay_grid(const ColumnEdge& left, const ColumnEdge& right, cv::Mat2f points) {
  for (int y = 0; y < points.rows; ++y) {
    const float share = (y + 0.5F) / points.rows;
    const cv::Point2f step = (right.at(share) - left.at(share)) / points.cols;
    const cv::Point2f first = left.at(share) + step / 2;
    for (int x = 0; x < points.cols; ++x) points(y, x) = first + step * x;
  }
}

}  // namespace idlens::ocr
