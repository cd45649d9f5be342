add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE idlens_ocr idlens_opencv)

add_executable(fill_store fill_store.cpp)
target_link_libraries(fill_store PRIVATE idlens_storage)
