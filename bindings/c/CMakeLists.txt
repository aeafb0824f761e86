# add_subdirectory(path/to/this/folder), and then link adjutant::shared or adjutant::static.
#
# In a download the libraries are in lib/. In a checkout Cargo builds them, unless
# ADJUTANT_LIBRARY_DIR says where they are.
cmake_minimum_required(VERSION 3.19)
project(adjutant LANGUAGES C CXX)

set(ADJUTANT_LIBRARY_DIR "" CACHE PATH "The folder with the built libraries of Adjutant")
set(folder "${ADJUTANT_LIBRARY_DIR}")
if(NOT folder AND EXISTS "${PROJECT_SOURCE_DIR}/lib")
    set(folder "${PROJECT_SOURCE_DIR}/lib")
elseif(NOT folder)
    set(folder "${PROJECT_BINARY_DIR}/cargo/release")
    set(cargo_builds TRUE)
endif()
set(shared "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}adjutant_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}adjutant_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

add_library(adjutant::shared SHARED IMPORTED GLOBAL)
add_library(adjutant::static STATIC IMPORTED GLOBAL)
set_target_properties(adjutant::shared PROPERTIES
    IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${shared}.lib" IMPORTED_NO_SONAME TRUE)
set_target_properties(adjutant::static PROPERTIES IMPORTED_LOCATION "${static}")
target_include_directories(adjutant::shared INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(adjutant::static INTERFACE "${PROJECT_SOURCE_DIR}/include")
# These are what Rust's standard library needs.
if(WIN32)
    target_link_libraries(adjutant::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
else()
    find_package(Threads REQUIRED)
    target_link_libraries(adjutant::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
endif()

if(cargo_builds)
    add_custom_target(adjutant_cargo
        COMMAND cargo build --release --locked -p adjutant-c --target-dir "${PROJECT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
        BYPRODUCTS "${shared}" "${shared}.lib" "${static}")
    add_dependencies(adjutant::shared adjutant_cargo)
    add_dependencies(adjutant::static adjutant_cargo)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    add_executable(ambush examples/ambush.cpp)
    target_compile_features(ambush PRIVATE cxx_std_17)
    target_link_libraries(ambush PRIVATE adjutant::static)
endif()
