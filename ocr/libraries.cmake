# What ocr/ links. The installed CMake package reads this file too.
pkg_check_modules(IDLENS_CODECS REQUIRED IMPORTED_TARGET
  libjpeg libturbojpeg libpng libwebp libwebpdemux libde265 libqpdf libtiff-4 lept libexif)
pkg_check_modules(IDLENS_HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(IDLENS_TEXT REQUIRED IMPORTED_TARGET libutf8proc tesseract)
pkg_check_modules(IDLENS_ZXING REQUIRED IMPORTED_TARGET zxing)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# OpenCV's own CMake and pkg-config files come only with the package that installs all its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
if(NOT TARGET idlens_opencv)
  add_library(idlens_opencv INTERFACE IMPORTED GLOBAL)
  target_include_directories(idlens_opencv INTERFACE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(idlens_opencv INTERFACE ${OPENCV_IMGPROC} ${OPENCV_CORE})
endif()
