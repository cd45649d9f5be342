# find_package(idlens) gives idlens::mrz and idlens::ocr. They are static, so what they link is found too.
include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
include(${CMAKE_CURRENT_LIST_DIR}/mrz-libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ocr-libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/idlens-targets.cmake)
