find_package(Catch2 REQUIRED)

# One program for each folder, which mirrors a folder of src/. common/ holds what they share.
file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
# Only this file asks Catch2 for its implementation.
list(FILTER common_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(test_common STATIC common/main.cpp)
set(test_common_options_common -Og)
add_by_folder(test_common ${CMAKE_CURRENT_SOURCE_DIR} ${common_sources})
target_include_directories(test_common PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_common PUBLIC TILEBOUND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising a test takes longer than it saves, unless it has loops of its own.
target_compile_options(test_common PUBLIC -O0)
foreach(folder IN ITEMS mapper sparse)
  set(${folder}_tests_options_${folder} -O1)
endforeach()
target_link_libraries(test_common PUBLIC tilebound fmt::fmt nlohmann_json::nlohmann_json Catch2::Catch2)

# One precompiled header serves the tests that are not optimised.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(test_headers PRIVATE test_common)
target_precompile_headers(test_headers PRIVATE ${common_headers} <nlohmann/json.hpp> [["common/catch.hpp"]])

# A sanitizer leaves out the longest tests, whose code the other tests also reach.
if(TILEBOUND_SANITIZE STREQUAL thread)
  set(chosen_tests [threads])
elseif(TILEBOUND_SANITIZE)
  set(chosen_tests ~[long]~[.])
endif()

set(suppressions suppressions=${CMAKE_CURRENT_SOURCE_DIR}/common)

file(GLOB test_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests)
  add_by_folder(${folder}_tests ${CMAKE_CURRENT_SOURCE_DIR} ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${folder}_tests PRIVATE test_common)
  target_precompile_headers(${folder}_tests REUSE_FROM test_headers)
  add_test(NAME ${folder} COMMAND ${folder}_tests ${chosen_tests})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "TSAN_OPTIONS=${suppressions}/tsan.txt;LSAN_OPTIONS=${suppressions}/lsan.txt")
endforeach()

# The longest starts first.
set_tests_properties(mapper PROPERTIES COST 100)
target_link_libraries(onnx_tests PRIVATE ${onnx_libraries})
target_link_libraries(fuzz_tests PRIVATE fuzz_targets)

add_dependencies(cli_tests programs)
target_compile_definitions(cli_tests PRIVATE TILEBOUND_PROGRAMS_DIR="$<TARGET_FILE_DIR:tilebound_program>")

if(TARGET rtl_measure)
  add_test(NAME rtl_table_is_current
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:rtl_measure>
                   -DTABLE=${PROJECT_SOURCE_DIR}/examples/rtl/measured.csv -P ${CMAKE_CURRENT_SOURCE_DIR}/rtl/current.cmake)
else()
  add_test(NAME rtl_table_is_current COMMAND ${CMAKE_COMMAND} -E echo "Verilator is not installed")
  set_tests_properties(rtl_table_is_current PROPERTIES SKIP_REGULAR_EXPRESSION "not installed")
endif()

# A program for each file, so that they run side by side.
if(TARGET _core)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "python_\\1" name ${file})
    add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TILEBOUND_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endforeach()
endif()

if(TILEBOUND_SANITIZE)
  return()
endif()
add_test(NAME installed_package
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
                 -DWORK=${CMAKE_CURRENT_BINARY_DIR}/installed -DGENERATOR=${CMAKE_GENERATOR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_package.cmake)
