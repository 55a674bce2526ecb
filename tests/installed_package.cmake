# Installs the build, moves it, and then builds and runs the examples against it, as a user would.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(expect text)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${inside} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(FIND "${output}" "${text}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "${ARGN} did not print '${text}':\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE ${WORK})
unset(ENV{DESTDIR})
run(${CMAKE_COMMAND} --install ${BUILD} --config "${CONFIG}" --prefix ${WORK}/staged)
file(RENAME ${WORK}/staged ${WORK}/prefix)
file(GLOB releases RELATIVE ${SOURCE} ${SOURCE}/tests/stored/*/api)
foreach(project IN LISTS releases ITEMS examples/library examples/host)
  run(${CMAKE_COMMAND} -S ${SOURCE}/${project} -B ${WORK}/${project} -G ${GENERATOR}
      -DCMAKE_PREFIX_PATH=${WORK}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}"
      "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${WORK}/bin>")
  run(${CMAKE_COMMAND} --build ${WORK}/${project})
endforeach()

foreach(api IN LISTS releases)
  cmake_path(GET api PARENT_PATH folder)
  cmake_path(GET folder FILENAME release)
  string(REPLACE . _ program uses_${release})
  file(COPY ${SOURCE}/${folder} DESTINATION ${WORK})
  set(inside ${WORK}/${release})
  expect("All of ${release} works" ${WORK}/bin/${program})
endforeach()

# 16 x 3 computes on 4 multipliers.
expect("Priced again: 12 cycles" ${WORK}/bin/from_files ${SOURCE}/examples/conv1d/arch.yaml
       ${SOURCE}/examples/conv1d/prob.yaml)
# Three matrices of 16 x 16 fit together, so each word crosses once.
expect("1024 words of buffer: 768 DRAM accesses" ${WORK}/bin/in_code)
# 110 accesses of 32 bits at the class's 0.5 pJ a bit, and 400 computes at the table's 0.25 pJ.
set(plug_ins ${SOURCE}/examples/plug_ins)
expect("1.860 nJ" ${WORK}/bin/own_estimator ${plug_ins}/prices.csv ${plug_ins}/arch.yaml ${plug_ins}/action_counts.yaml)
expect("The simulator agrees" ${WORK}/bin/own_simulator)
expect("The result is right" ${WORK}/bin/two_layers ${WORK}/timeline.json)

expect("eyeriss" ${WORK}/prefix/bin/tilebound list)
expect("map.yaml" ${WORK}/prefix/bin/model --help)
expect("--objective" ${WORK}/prefix/bin/mapper --help)
expect("timeloop-mapper" ${WORK}/prefix/libexec/tilebound/timeloop/timeloop-mapper --help)
