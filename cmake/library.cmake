# The library: all of src/ but the command line.
add_library(tilebound STATIC)
add_library(tilebound::tilebound ALIAS tilebound)
target_compile_features(tilebound PUBLIC cxx_std_20)
# It can be linked into a shared object, such as a simulator's plug-in, and is no slower for that.
set_target_properties(tilebound PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(tilebound PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_include_directories(tilebound PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                     PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(tilebound PRIVATE fmt::fmt ICU::uc Libconfig::Libconfig TBB::tbb Threads::Threads ${yaml_target}
                                        $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
                                        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

target_precompile_headers(tilebound PRIVATE ${common_headers})

# Optimising takes most of the build, so only the folders with hot loops get more than the least.
target_compile_options(tilebound PRIVATE ${least_optimised})
# At that level, g++ 15 cannot compile Eigen's prefetches.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  target_compile_definitions(tilebound PRIVATE EIGEN_DONT_VECTORIZE)
endif()
set(folders_at_O1 explore gpu input_gpu manycore)
set(folders_at_O2 input_syntax_rows network_fusion sim sim_petri sim_timing sim_values sparse)
set(folders_at_O3 count mapper mapper_exact mapper_uneven mapping model)
foreach(effort IN ITEMS O1 O2 O3)
  foreach(folder IN LISTS folders_at_${effort})
    set(tilebound_options_${folder} $<$<NOT:$<CONFIG:Debug>>:-${effort}>)
  endforeach()
endforeach()
if(TILEBOUND_SANITIZE)
  include(cmake/sanitizers.cmake)
endif()
list(APPEND tilebound_options_support "-DTILEBOUND_VERSION=\"${PROJECT_VERSION}\"")

# Only one folder needs ONNX's definitions.
foreach(library IN LISTS onnx_libraries)
  target_link_libraries(tilebound INTERFACE $<LINK_ONLY:${library}>)
endforeach()
get_target_property(onnx_includes ${onnx_target} INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(tilebound SYSTEM PRIVATE ${onnx_includes} ${Protobuf_INCLUDE_DIRS})
get_target_property(onnx_definitions ${onnx_target} INTERFACE_COMPILE_DEFINITIONS)
list(TRANSFORM onnx_definitions PREPEND -D)
list(APPEND tilebound_options_input_onnx ${onnx_definitions})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_by_folder(tilebound ${PROJECT_SOURCE_DIR}/src ${library_sources})
