# The Python package. It is put together in python/tilebound of the build folder, from where it can be imported.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

pybind11_add_module(_core NO_EXTRAS binding/module.cpp binding/options.cpp)
target_include_directories(_core PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_options(_core PRIVATE ${least_optimised})
target_link_libraries(_core PRIVATE tilebound fmt::fmt)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/tilebound>
                                       INSTALL_RPATH_USE_LINK_PATH ON)

file(GLOB package_files CONFIGURE_DEPENDS tilebound/*.py tilebound/*.pyi tilebound/py.typed)
# Links, so that an edit takes effect at once.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tilebound)
foreach(package_file IN LISTS package_files)
  cmake_path(GET package_file FILENAME name)
  file(CREATE_LINK ${package_file} ${CMAKE_CURRENT_BINARY_DIR}/tilebound/${name} SYMBOLIC)
endforeach()

# Only the wheel asks for this component. It brings the command too.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION tilebound ${in_wheel})
install(FILES ${package_files} DESTINATION tilebound ${in_wheel})
install(TARGETS tilebound_program DESTINATION tilebound-${PROJECT_VERSION}.data/scripts ${in_wheel})
