# Builds the tarball for one of the ParaViews that Kitware offers for download. Untested; see docs/install.md.
ARG PARAVIEW=6.0.1
FROM kitware/paraview_org-plugin-devel:${PARAVIEW} AS build
USER root

# The 5.x images come with GCC 7, which has no <filesystem>: pass devtoolset-10 for them.
ARG TOOLSET=gcc-toolset-10
# They are CentOS 7, whose packages have moved from its mirrors to its archive.
RUN if grep -qs 'release 7' /etc/centos-release; then \
      sed -i -e '/^mirrorlist=/d' -e 's|^# *baseurl=|baseurl=|' -e 's|//mirror\.centos|//vault.centos|' \
        /etc/yum.repos.d/CentOS-*.repo; \
    fi; \
    test -d /opt/rh/${TOOLSET} || yum install -y ${TOOLSET}-gcc-c++
ENV PATH=/opt/rh/${TOOLSET}/root/usr/bin:${PATH} \
    CFLAGS="-O2 -fPIC" \
    CMAKE_PREFIX_PATH=/deps:/builds/gitlab-kitware-sciviz-ci/build/install \
    PKG_CONFIG_PATH=/deps/lib/pkgconfig

# Static, so that the tarball needs nothing but ParaView.
# Before 3.51.3, SQLite could damage a write-ahead log that two processes wrote and checkpointed at once.
WORKDIR /deps/source
RUN set -e; for archive in \
      https://www.sqlite.org/2026/sqlite-autoconf-3510300.tar.gz \
      https://github.com/facebook/zstd/archive/v1.5.6.tar.gz \
      https://github.com/Cyan4973/xxHash/archive/v0.8.2.tar.gz \
      https://github.com/chriskohlhoff/asio/archive/asio-1-30-2.tar.gz \
      https://github.com/CLIUtils/CLI11/archive/v2.4.2.tar.gz \
      https://github.com/github/cmark-gfm/archive/0.29.0.gfm.13.tar.gz \
      https://github.com/nlohmann/json/archive/v3.11.3.tar.gz \
      https://github.com/fmtlib/fmt/archive/10.2.1.tar.gz \
      https://github.com/zeux/pugixml/archive/v1.14.tar.gz \
      https://github.com/marzer/tomlplusplus/archive/v3.4.0.tar.gz \
      https://github.com/nemtrif/utfcpp/archive/v4.0.6.tar.gz \
      https://github.com/pybind/pybind11/archive/v2.13.6.tar.gz; \
    do curl --fail --location "$archive" | tar -xz; done; \
    (cd sqlite-* && ./configure --prefix=/deps --enable-fts5 && make install); \
    make -C zstd-*/lib install PREFIX=/deps; \
    make -C xxHash-* install PREFIX=/deps; \
    rm /deps/lib/*.so*; \
    cp -r asio-*/asio/include/asio* CLI11-*/include/CLI pybind11-*/include/pybind11 /deps/include; \
    cp -r tomlplusplus-*/include/toml++ utfcpp-*/source/utf8 /deps/include; \
    for library in cmark-gfm fmt pugixml; do \
      cmake -S $library-* -B built/$library -DFMT_TEST=OFF -DCMARK_TESTS=OFF -DCMARK_SHARED=OFF \
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=/deps; \
      cmake --build built/$library --target install; \
    done; \
    cmake -S json-* -B nlohmann -DJSON_BuildTests=OFF -DCMAKE_INSTALL_PREFIX=/deps; \
    cmake --install nlohmann; \
    for source in asio-*/asio CLI11-* cmark-gfm-* fmt-* json-* pugixml-* pybind11-* tomlplusplus-* utfcpp-* xxHash-* zstd-*; do \
      notices=/deps/notices/$(echo "${source%%/*}" | tr A-Z a-z | sed s/^json/nlohmann/); \
      mkdir -p "$notices"; \
      find "$source" -maxdepth 1 -type f \( -name 'LICENSE*' -o -name COPYING \) -exec cat {} + >"$notices/copyright"; \
    done

# --exclude-libs keeps those copies from meeting the ones that ParaView's Python loads.
COPY . /source
RUN cmake -S /source -B /build -DPVMCP_NOTICES=/deps/notices -DCMAKE_CXX_STANDARD_LIBRARIES="-ldl -lm" \
      -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--exclude-libs,ALL -DCMAKE_MODULE_LINKER_FLAGS=-Wl,--exclude-libs,ALL \
      -DParaView_DIR="$(echo /builds/gitlab-kitware-sciviz-ci/build/install/lib/cmake/paraview-*)" \
 && cmake --build /build --parallel "$(nproc)" \
 && cpack --config /build/CPackConfig.cmake -G TGZ -B /packages

FROM scratch
COPY --from=build /packages/*.tar.gz /
