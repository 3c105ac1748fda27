# Packages for the ParaViews that Kitware offers for download.
# This workflow has never run: it has only passed actionlint. See docs/install.md for what has been run.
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
          - {paraview: 6.2.0, toolset: gcc-toolset-10}
    steps:
      - uses: actions/checkout@v5
      - run: >-
          docker build --file packaging/Kitware.Dockerfile --output packages
          --build-arg PARAVIEW=${{ matrix.paraview }} --build-arg TOOLSET=${{ matrix.toolset }} .
      - uses: actions/upload-artifact@v6
        with: {name: "linux-${{ matrix.paraview }}", path: packages/*.tar.gz}

  # The downloads have no headers, so ParaView is built here, with the Qt and Python that they have.
  windows-and-macos:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, macos-15]
        paraview: [6.0.1]
        include:
          - {system: windows-2022, triplet: x64-windows-static-md}
          - {system: macos-15, triplet: arm64-osx}
    defaults:
      run:
        shell: bash
    env:
      CMAKE_GENERATOR: Ninja
      CMAKE_BUILD_TYPE: Release
      MACOSX_DEPLOYMENT_TARGET: "12.0" # The oldest for Qt 6.9. Unset, it is the runner's own.
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      # The runner has MinGW on its PATH too. And a std::mutex from Visual Studio 17.10 or later crashes with an older
      # runtime, such as one that ParaView has loaded.
      - if: runner.os == 'Windows'
        name: Choose Microsoft's compiler
        run: printf '%s\n' CC=cl CXX=cl CXXFLAGS=-D_DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR >>"$GITHUB_ENV"
      - uses: actions/setup-python@v6
        with: {python-version: "3.12"}
      - uses: jurplel/install-qt-action@v4
        with: {version: "6.9.0", modules: qt5compat, setup-python: false}
      - run: python -m pip install ninja pybind11
      - uses: actions/cache/restore@v5
        id: sdk
        with: {path: sdk, key: "sdk-${{ matrix.system }}-${{ matrix.paraview }}"}
      - if: steps.sdk.outputs.cache-hit != 'true'
        uses: actions/checkout@v5
        with: {repository: Kitware/ParaView, ref: "v${{ matrix.paraview }}", path: pv, submodules: recursive}
      - if: steps.sdk.outputs.cache-hit != 'true'
        name: Build ParaView
        run: |
          cmake -S pv -B pvb -DCMAKE_INSTALL_PREFIX="$PWD/sdk" -DPARAVIEW_USE_PYTHON=ON -DPARAVIEW_USE_VISKORES=OFF \
            -DPARAVIEW_INSTALL_DEVELOPMENT_FILES=ON -DPARAVIEW_PLUGINS_DEFAULT=OFF
          cmake --build pvb --target install
          rm -rf pv pvb
      # Saved at once, so that a failure below does not cost those hours again.
      - if: steps.sdk.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with: {path: sdk, key: "${{ steps.sdk.outputs.cache-primary-key }}"}
      - name: Build
        env: # The download lacks some of the SDK's libraries, so name only those that are called.
          LDFLAGS: ${{ runner.os == 'macOS' && '-Wl,-dead_strip_dylibs' || '' }}
        run: |
          git clone --depth 1 https://github.com/microsoft/vcpkg
          notices=$PWD/built/vcpkg_installed/${{ matrix.triplet }}/share
          cmake -S . -B built --toolchain "$PWD/vcpkg/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_MANIFEST_DIR="$PWD/packaging" -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }} \
            -DCMAKE_PREFIX_PATH="$PWD/sdk" -DPVMCP_PARAVIEW_BIN= \
            -DPVMCP_NOTICES="$notices" \
            -DPYBIND11_INCLUDE_DIR="$(python -c 'import pybind11; print(pybind11.get_include())')"
          mkdir -p "$notices/pybind11" # It comes from pip, since vcpkg's would bring another Python.
          python -c 'import importlib.metadata as m; print(*(f.read_text() for f in m.files("pybind11") if f.name == "LICENSE"))' \
            >"$notices/pybind11/copyright"
          cmake built
          cmake --build built
          cpack --config built/CPackConfig.cmake -G TGZ -B staged
          tar -xzf staged/*.tar.gz
          mkdir packages
          echo "PACKAGE=$(basename staged/*.tar.gz .tar.gz)" >>"$GITHUB_ENV"
      # After cpack, whose stripping would void a signature.
      - if: runner.os == 'macOS'
        name: Fit to Kitware's application, sign and pack
        run: |
          python packaging/download_paraview.py ${{ matrix.paraview }} ParaView.app
          python packaging/fit_macos.py "$PACKAGE" ParaView.app
          cmake -E tar czf "packages/$PACKAGE.tar.gz" "$PACKAGE"
      - if: runner.os == 'Windows'
        name: Pack
        run: cmake -E tar cf "packages/$PACKAGE.zip" --format=zip "$PACKAGE"
      - uses: actions/upload-artifact@v6
        with: {name: "${{ matrix.system }}-${{ matrix.paraview }}", path: packages/*}

  # On fresh runners, where no SDK or Qt can stand in for a library that the download lacks.
  load:
    needs: [linux, windows-and-macos]
    if: ${{ !cancelled() }} # One package that failed to build does not keep the others from being tried.
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-24.04, package: linux, paraview: 5.13.3}
          - {system: ubuntu-24.04, package: linux, paraview: 6.0.1}
          - {system: ubuntu-24.04, package: linux, paraview: 6.1.1}
          - {system: ubuntu-24.04, package: linux, paraview: 6.2.0}
          - {system: windows-2022, package: windows-2022, paraview: 6.0.1}
          - {system: macos-15, package: macos-15, paraview: 6.0.1}
    defaults:
      run:
        shell: bash
    env:
      DOWNLOAD: ${{ startsWith(matrix.system, 'macos') && 'ParaView.app' || 'ParaView' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: {name: "${{ matrix.package }}-${{ matrix.paraview }}", path: packages}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"} # For our scripts. No download has this version, so it cannot stand in for theirs.
      - name: Download Kitware's ParaView
        run: python packaging/download_paraview.py ${{ matrix.paraview }} "$DOWNLOAD"
      - if: runner.os == 'Linux'
        name: Install what a desktop has
        run: |
          sudo apt-get update -q
          sudo apt-get install -y -q xvfb xauth libegl1 libgl1 libgl1-mesa-dri libopengl0 libpciaccess0 \
            libxcb-{cursor0,icccm4,image0,keysyms1,render-util0,shape0,xinerama0} libxcursor1 libxkbcommon-x11-0
      - if: runner.os == 'Windows' # The runner's own OpenGL is too old for ParaView.
        uses: f3d-app/install-mesa-windows-action@v1
        with:
          path: ${{ github.workspace }}\ParaView\bin
      - name: Load the plugin and the headless module
        env:
          PARAVIEW_MCP_BIN: ${{ github.workspace }}/${{ env.DOWNLOAD }}${{ runner.os == 'macOS' && '/Contents' || '' }}/bin
          PARAVIEW_LOG_PLUGIN_VERBOSITY: INFO
        run: python packaging/check_package.py packages/*

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, windows-and-macos, load]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: {merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
