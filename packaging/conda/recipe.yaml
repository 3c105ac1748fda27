# For rattler-build; scripts/conda-package runs it.
context:
  version: 1.0.0
  # An environment that has the SDK and the libraries already. Without one, they are solved for.
  sdk: ${{ env.get("PVMCP_SDK", default="") }}

package:
  name: paraview-mcp
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  script:
    env:
      SDK: ${{ sdk }}
    content:
      - |
        if [ -n "$SDK" ]; then # Its compilers too, whose programs need only an old C library.
          export PATH=$SDK/bin:$PATH CC=x86_64-conda-linux-gnu-cc CXX=x86_64-conda-linux-gnu-c++
          export CFLAGS="-isystem $SDK/include" CXXFLAGS="-isystem $SDK/include" LDFLAGS="-Wl,-rpath-link,$SDK/lib"
        fi
        SDK=${SDK:-$PREFIX}
        for library in asio cli11 nlohmann_json pybind11 tomlplusplus utfcpp; do
          unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$SDK/conda-meta/$library"-[0-9]*.json)
          mkdir -p "notices/$library"
          # utfcpp's package has no such folder, and its licence is the first comment of each header.
          if [ "$library" = utfcpp ]; then sed '/\*\//q' "$SDK/include/utf8/core.h"
          else find "$unpacked/info/licenses" -type f -exec cat {} +; fi >"notices/$library/copyright"
        done
      - >-
        cmake -S . -B built -G Ninja -Wno-dev -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$SDK"
        -DParaView_DIR="$SDK/lib/cmake/paraview-6.0" -DPython3_EXECUTABLE="$SDK/bin/python" -DPVMCP_PARAVIEW_BIN=
        -DCMAKE_INSTALL_RPATH="$PREFIX/lib" -DPVMCP_NOTICES="$PWD/notices"
      - cmake --build built --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - if: not sdk
      then: [gxx_linux-64 14.*, cmake, ninja, pkg-config]
  host:
    - if: not sdk
      then:
        [paraview 6.0.1.*, python 3.13.*, asio, cli11, cmark-gfm, eigen, expat, fmt 12.1.*, freetype, libboost-headers,
         libegl-devel, libgl-devel, libiconv, liblzma-devel, libopengl-devel, libsqlite, libxml2-devel, nlohmann_json,
         pugixml 1.15.*, pybind11, tbb-devel, tomlplusplus, utfcpp, xorg-xorgproto, xxhash, zlib, zstd]
  run:
    - paraview 6.0.1.*
    - python 3.13.*
    - qt6-main >=6.10,<7
    - numpy <2.4 # That dropped a function which programmable filters call.
    - cmark-gfm
    - ffmpeg
    - fmt 12.1.*
    - pugixml 1.15.*
    - libsqlite >=3.51.3
    - libiconv
    - libstdcxx >=14
    - xxhash
    - zstd

tests:
  - script: paraview-mcp --version

about:
  summary: Lets an AI agent drive a live ParaView, with every step recorded and restorable
  license: BSD-3-Clause
  license_file: LICENSE
