// Compiles a file into the program. C++20 has no #embed, so the assembler includes it.
#pragma once

/// Declares `name` as an array that holds the file and then a zero, and `name_size` as the file's bytes.
/// The source file must list it in CMake's OBJECT_DEPENDS.
#define IDLENS_EMBED(type, name, path)                                                                    \
  asm(".pushsection .rodata\n.balign 64\n" #name ":\n.incbin \"" path "\"\n1: .byte 0\n.balign 4\n" #name \
      "_size: .int 1b - " #name "\n.popsection");                                                         \
  extern "C" const int name##_size;                                                                       \
  extern "C" const type name[]  // NOLINT(bugprone-macro-parentheses)
