#pragma once

/// Compiles a function for several instruction sets, of which the loader picks the best.
#if defined(__x86_64__) && defined(__ELF__)
#define STAINSCOPE_FOR_EACH_CPU __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define STAINSCOPE_FOR_EACH_CPU
#endif
