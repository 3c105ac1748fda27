# Packages for the ParaViews that Kitware offers for download. See docs/install.md for what has been run.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - {paraview: 5.13.3, toolset: devtoolset-10}
          - {paraview: 6.0.1, toolset: gcc-toolset-10}
          - {paraview: 6.1.1, toolset: gcc-toolset-10}
    steps:
      - uses: actions/checkout@v4
      - run: >-
          docker build --file packaging/Kitware.Dockerfile --output packages
          --build-arg PARAVIEW=${{ matrix.paraview }} --build-arg TOOLSET=${{ matrix.toolset }} .
      - uses: actions/upload-artifact@v4
        with: {name: "linux-${{ matrix.paraview }}", path: packages/*.tar.gz}

  # The downloads have no headers, so ParaView is built here, with the Qt and Python that they have.
  windows-and-macos:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, macos-14]
        paraview: [6.0.1]
        include:
          - {system: windows-2022, triplet: x64-windows-static-md}
          - {system: macos-14, triplet: arm64-osx}
    defaults:
      run:
        shell: bash
    env:
      CMAKE_GENERATOR: Ninja
      CMAKE_BUILD_TYPE: Release
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: jurplel/install-qt-action@v4
        with: {version: "6.9.*", modules: qt5compat, setup-python: false}
      - run: python -m pip install ninja pybind11
      - uses: actions/cache@v4
        id: sdk
        with: {path: sdk, key: "sdk-${{ matrix.system }}-${{ matrix.paraview }}"}
      - if: steps.sdk.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with: {repository: Kitware/ParaView, ref: "v${{ matrix.paraview }}", path: pv, submodules: recursive}
      - if: steps.sdk.outputs.cache-hit != 'true'
        name: Build ParaView
        run: |
          cmake -S pv -B pvb -DCMAKE_INSTALL_PREFIX="$PWD/sdk" -DPARAVIEW_USE_PYTHON=ON -DPARAVIEW_USE_VISKORES=OFF \
            -DPARAVIEW_INSTALL_DEVELOPMENT_FILES=ON -DPARAVIEW_PLUGINS_DEFAULT=OFF
          cmake --build pvb --target install
      - name: Build and pack
        run: |
          git clone --depth 1 https://github.com/microsoft/vcpkg
          cmake -S . -B built --toolchain "$PWD/vcpkg/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_MANIFEST_DIR="$PWD/packaging" -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }} \
            -DCMAKE_PREFIX_PATH="$PWD/sdk" -DPVMCP_PARAVIEW_BIN= \
            -DPYBIND11_INCLUDE_DIR="$(python -c 'import pybind11; print(pybind11.get_include())')"
          cmake --build built
          cpack --config built/CPackConfig.cmake -G ZIP -B packages
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.system }}-${{ matrix.paraview }}", path: packages/*.zip}

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, windows-and-macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
