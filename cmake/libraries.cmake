# Every library but Dear ImGui, under one name for all platforms. A native build takes the system's.
if(CMAKE_CROSSCOMPILING)
    include(cmake/cross_libraries.cmake)
    return()
endif()

foreach(package CLI11 FastFloat fmt Freetype glfw3 nlohmann_json PkgConfig tomlplusplus)
    find_package(${package} REQUIRED)
endforeach()
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(pegtl 3 REQUIRED)
foreach(module libutf8proc oniguruma md4c minizip spng stb)
    pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module})
    add_library(${module} ALIAS PkgConfig::${module})
endforeach()

# Debian 12's Mbed TLS comes with neither a CMake package nor a pkg-config file.
find_path(MBEDTLS_HEADERS mbedtls/md.h REQUIRED)
find_library(MBEDCRYPTO_LIBRARY mbedcrypto REQUIRED)
add_library(mbedcrypto UNKNOWN IMPORTED)
set_target_properties(mbedcrypto PROPERTIES
    IMPORTED_LOCATION ${MBEDCRYPTO_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${MBEDTLS_HEADERS})

if(BLOCKSCOPE_TESTS)
    find_package(Catch2 REQUIRED)
endif()
