# Embeds specs/KIND/NAME.yaml in the library, so that a program finds them wherever it is installed.
file(GLOB spec_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/specs/architecture/*.yaml
                                       ${PROJECT_SOURCE_DIR}/specs/problem/*.yaml
                                       ${PROJECT_SOURCE_DIR}/specs/family/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${spec_files})

set(embedded_specs "")
foreach(spec_file IN LISTS spec_files)
  cmake_path(GET spec_file STEM LAST_ONLY spec_name)
  cmake_path(GET spec_file PARENT_PATH spec_folder)
  cmake_path(GET spec_folder FILENAME spec_kind)
  if(spec_kind STREQUAL "family")
    string(PREPEND spec_name "family-")
  endif()
  file(READ ${spec_file} spec_text)
  if(NOT spec_text MATCHES "^# ")
    message(FATAL_ERROR "${spec_file} must open with a comment of one line that describes it")
  endif()
  string(APPEND embedded_specs "Embedded{\"${spec_name}\", \"${spec_kind}\", R\"spec(${spec_text})spec\"},\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shipped_specs.inc CONTENT "@embedded_specs@" @ONLY)

# The coefficients of the built-in estimators are embedded apart, because they are not specs that a user can name.
file(GLOB table_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/specs/components/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table_files})

set(embedded_tables "")
foreach(table_file IN LISTS table_files)
  cmake_path(GET table_file STEM LAST_ONLY table_name)
  file(READ ${table_file} table_text)
  string(APPEND embedded_tables "{\"${table_name}\", DataTable(R\"table(${table_text})table\")},\n")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/component_tables.inc CONTENT "@embedded_tables@" @ONLY)

# So is the script that renders templates.
set(script_file ${PROJECT_SOURCE_DIR}/src/input/syntax/render.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script_file})
file(READ ${script_file} script_text)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/render_script.inc CONTENT "R\"script(@script_text@)script\"" @ONLY)
