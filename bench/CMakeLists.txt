add_executable(bare_decode bare_decode.cpp)
target_link_libraries(bare_decode PRIVATE idlens_ocr idlens_opencv)

add_executable(fill_store fill_store.cpp)
target_link_libraries(fill_store PRIVATE idlens_storage)
