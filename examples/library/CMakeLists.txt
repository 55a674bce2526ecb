# A project of its own, which uses an installed Tilebound.
cmake_minimum_required(VERSION 3.25)
project(tilebound_example LANGUAGES CXX)

find_package(tilebound 0.1 REQUIRED)

foreach(example IN ITEMS from_files in_code own_estimator own_simulator)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE tilebound::tilebound)
endforeach()
