# What mrz/ links. The installed CMake package reads this file too.
pkg_check_modules(IDLENS_UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
