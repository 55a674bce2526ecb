# The tests run the targets on their seeds, with any compiler. The fuzzer itself needs clang.
add_library(fuzz_targets STATIC targets.cpp)
target_include_directories(fuzz_targets PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(fuzz_targets PRIVATE -O0)
target_link_libraries(fuzz_targets PUBLIC tilebound)

if(TILEBOUND_SANITIZE MATCHES fuzzer)
  add_executable(fuzz main.cpp)
  target_compile_options(fuzz_targets PRIVATE -fsanitize=${TILEBOUND_SANITIZE})
  target_link_libraries(fuzz PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()
