include(libraries.cmake)

add_library(idlens_ocr STATIC
  barcode/decode_symbol.cpp
  barcode/find_columns.cpp
  barcode/find_patches.cpp
  barcode/follow_columns.cpp
  barcode/read_barcode.cpp
  barcode/unblur.cpp
  decode/bmp.cpp
  decode/canvas.cpp
  decode/child_process.cpp
  decode/decode_image.cpp
  decode/decode_memory.cpp
  decode/heic.cpp
  decode/heic_items.cpp
  decode/hevc_picture.cpp
  decode/hevc_units.cpp
  decode/jpeg.cpp
  decode/orientation.cpp
  decode/pdf.cpp
  decode/pdf_resolution.cpp
  decode/pdf_scans.cpp
  decode/pixels.cpp
  decode/png.cpp
  decode/poppler.cpp
  decode/tiff.cpp
  decode/time_allowance.cpp
  decode/webp.cpp
  net/contrast.cpp
  net/convolution.cpp
  net/layer.cpp
  net/models.cpp
  net/network.cpp
  pictures/cut_pictures.cpp
  pictures/encode_jpeg.cpp
  pictures/estimate_outline.cpp
  pictures/find_edges.cpp
  pictures/find_heads.cpp
  pictures/flatten.cpp
  plane.cpp
  print/card_labels.cpp
  print/decode_steps.cpp
  print/find_lines.cpp
  print/labels.cpp
  print/letters.cpp
  print/line_text.cpp
  print/page_frame.cpp
  print/page_text.cpp
  print/phrases.cpp
  print/read_print.cpp
  print/scout.cpp
  print/second_opinion.cpp
  print/settle_field.cpp
  print/spelling.cpp
  print/tesseract_engine.cpp
  print/tie_by_labels.cpp
  print/tie_by_position.cpp
  print/tie_by_zone.cpp
  print/tie_dates_by_order.cpp
  print/ties.cpp
  print/value_extent.cpp
  zone/arrange_rows.cpp
  zone/choose_text.cpp
  zone/compare_shapes.cpp
  zone/cut_sides.cpp
  zone/find_regions.cpp
  zone/fit_rows.cpp
  zone/judge_zone.cpp
  zone/line_ends.cpp
  zone/quality.cpp
  zone/read_rows.cpp
  zone/read_text.cpp
  zone/search.cpp
  zone/spot_glyphs.cpp
  zone/weigh_position.cpp
  pyramid.cpp
  quad.cpp
  read_image.cpp
  read_page.cpp
  reading.cpp
)
target_link_libraries(idlens_ocr
  PUBLIC idlens_mrz
  PRIVATE idlens_opencv PkgConfig::IDLENS_CODECS PkgConfig::IDLENS_HIGHWAY PkgConfig::IDLENS_ZXING
    PkgConfig::IDLENS_TEXT OpenMP::OpenMP_CXX)
idlens_export(ocr face.h image_error.h quad.h read_image.h reading.h)

file(GLOB WEIGHTS ${PROJECT_SOURCE_DIR}/models/*.weights)
set_source_files_properties(net/models.cpp PROPERTIES OBJECT_DEPENDS "${WEIGHTS}")
set_source_files_properties(print/labels.cpp PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/print/labels.tsv)
set_source_files_properties(net/models.cpp print/labels.cpp PROPERTIES
  COMPILE_DEFINITIONS IDLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Tesseract's data for Latin script is 89 MB, nearly all of it word lists. We compile in its network alone.
find_file(LATIN_DATA Latin.traineddata PATHS ${CMAKE_SYSTEM_PREFIX_PATH} ${CMAKE_PREFIX_PATH}
  PATH_SUFFIXES share/tesseract-ocr/5/tessdata share/tessdata/script REQUIRED)
find_program(COMBINE_TESSDATA combine_tessdata REQUIRED)
set(LATIN_NETWORK ${CMAKE_CURRENT_BINARY_DIR}/latin.traineddata)
add_custom_command(OUTPUT ${LATIN_NETWORK} DEPENDS ${LATIN_DATA}
  COMMAND ${COMBINE_TESSDATA} -e ${LATIN_DATA} latin.lstm latin.lstm-unicharset latin.lstm-recoder > latin.log 2>&1
  COMMAND ${COMBINE_TESSDATA} latin. >> latin.log 2>&1)
set_source_files_properties(print/tesseract_engine.cpp PROPERTIES
  COMPILE_DEFINITIONS IDLENS_LATIN_NETWORK="${LATIN_NETWORK}"
  OBJECT_DEPENDS ${LATIN_NETWORK})

find_file(HEAD_CASCADE haarcascade_frontalface_alt2.xml PATHS ${CMAKE_SYSTEM_PREFIX_PATH} ${CMAKE_PREFIX_PATH}
  PATH_SUFFIXES share/opencv4/haarcascades REQUIRED)
set_source_files_properties(pictures/find_heads.cpp PROPERTIES
  COMPILE_DEFINITIONS IDLENS_HEAD_CASCADE="${HEAD_CASCADE}"
  OBJECT_DEPENDS ${HEAD_CASCADE})

if(IDLENS_BUILD_TESTS)
  add_executable(draw_stages tools/draw_stages.cpp)
  target_link_libraries(draw_stages PRIVATE idlens_ocr idlens_opencv PkgConfig::IDLENS_CODECS)
endif()

if(IDLENS_SANITIZE)
  # These checks move every vector of the inner loop to memory, and make a scan 40 times slower. Addresses
  # are still checked, and so is the code that owns the buffers.
  set_source_files_properties(net/convolution.cpp PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize=undefined,thread;-fno-sanitize-address-use-after-scope")
endif()
