cmake_minimum_required(VERSION 3.25)
project(tilebound VERSION 0.1.0 LANGUAGES CXX)

option(TILEBOUND_TESTS "Build the tests" OFF)
option(TILEBOUND_BENCH "Build the benchmarks" OFF)
option(TILEBOUND_UNITY "Compile each folder as one unit, which halves a full build" ON)
option(TILEBOUND_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${TILEBOUND_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # g++ 12 reports an impossible overlap inside std::string for as little as "a" + text.
  add_compile_options(-Wno-restrict)
endif()

find_package(fmt REQUIRED)
# <fmt/core.h> is the quick header of older versions. Recent ones declare fmt::format there only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Libconfig REQUIRED)
find_package(nlohmann_json REQUIRED)
# ONNX's package uses protobuf's target without looking for it.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
# The target has a namespace from yaml-cpp 0.8 on.
if(TARGET yaml-cpp::yaml-cpp)
  set(yaml_target yaml-cpp::yaml-cpp)
else()
  set(yaml_target yaml-cpp)
endif()

include(cmake/unity.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(tilebound STATIC ${library_sources})
add_library(tilebound::tilebound ALIAS tilebound)
compile_by_folder(tilebound)
target_compile_features(tilebound PUBLIC cxx_std_20)
# It can be linked into a shared object, such as a simulator's plug-in, and is no slower for that.
set_target_properties(tilebound PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(tilebound PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_include_directories(tilebound PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                     PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(tilebound PRIVATE fmt::fmt Libconfig::Libconfig TBB::tbb Threads::Threads ${yaml_target}
                                        $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

target_link_libraries(tilebound PRIVATE $<BUILD_INTERFACE:Boost::headers>)
# Only two files need ONNX's definitions.
target_link_libraries(tilebound INTERFACE $<LINK_ONLY:onnx>)
get_target_property(onnx_includes onnx INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(tilebound SYSTEM PRIVATE ${onnx_includes} ${Protobuf_INCLUDE_DIRS})
set_source_files_properties(src/input/onnx/library.cpp src/input/onnx/model.cpp PROPERTIES
                            COMPILE_DEFINITIONS "$<TARGET_PROPERTY:onnx,INTERFACE_COMPILE_DEFINITIONS>")

include(cmake/specs.cmake)
include(cmake/page.cmake)
include(cmake/programs.cmake)
include(cmake/package.cmake)

if(TILEBOUND_TESTS OR TILEBOUND_BENCH)
  add_subdirectory(examples/rtl)
endif()
if(TILEBOUND_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TILEBOUND_BENCH AND EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
