# shellcheck shell=bash disable=SC2034
# Shared by the scripts that make environments from conda-forge.

need_micromamba

# The solver refuses ParaView where cgns, which nothing loads, is not to be had. So these three skip it, and the
# rest is what they need. NumPy 2.4 dropped a function that programmable filters call.
unsolved=(vtk-base=9.5.2=py313h0134e64_2 vtk-io-ffmpeg=9.5.2=h0227780_0 paraview=6.0.1)
runtime=(python=3.13 numpy=2.3 matplotlib-base wslink loguru qt6-main=6.10 double-conversion=3.4 fmt=12.1 gl2ps=1.4.2
  hdf5=1.14.6 icu=78 jsoncpp=1.9.6 libcurl libexpat libfreetype libglu libglvnd libglx libharu=2.4.5 libjpeg-turbo liblzma
  libnetcdf=4.9.3 libogg=1.3.5 libopengl libpng libprotobuf=6.31.1 libsqlite libtheora=1.1.1 libtiff=4.7 libxml2 libzip
  libzlib lz4-c=1.10 proj=9.7 pugixml=1.15 tbb viskores=1.1 xorg-libx11 xorg-libxcursor)
sdk=(gxx_linux-64=14 gcc_linux-64=14 cmake ninja pkg-config libgl-devel libegl-devel libopengl-devel
  libboost-headers=1.88 eigen expat zlib liblzma-devel tbb-devel libxml2-devel freetype xorg-xorgproto)
ours=(asio cli11 cmark-gfm nlohmann_json pybind11 tomlplusplus utfcpp xxhash zstd gtest gmock rapidcheck)

root=${PVMCP_CONDA_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/paraview-mcp/conda}
channel=(--override-channels --channel conda-forge)
mamba() { micromamba --root-prefix "$root/packages" "$@"; }

# make_paraview_environment PREFIX [PACKAGE...]
make_paraview_environment() {
  local prefix=$1 package
  mamba create --yes --quiet --prefix "$prefix" "${channel[@]}" "${runtime[@]}" "${@:2}" >&2
  {
    echo @EXPLICIT
    for package in "${unsolved[@]}"; do
      mamba search "${channel[@]}" --json "$package" | "$prefix/bin/python" -c '
import json, sys
print(next(p["url"] for p in json.load(sys.stdin)["result"]["pkgs"] if "py312" not in p["build"]))'
    done
  } >"$prefix/unsolved.txt"
  mamba install --yes --quiet --prefix "$prefix" --file "$prefix/unsolved.txt" >&2
}
