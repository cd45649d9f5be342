cmake_minimum_required(VERSION 3.25)
project(idlens_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(idlens 0.2 REQUIRED)
endif()

add_executable(read_photo read_photo.cpp)
target_link_libraries(read_photo PRIVATE idlens::ocr)
