# shellcheck shell=bash
# Shared by the scripts: where things are, and how to install and build.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=/dev/null
CODENAME=$(. /etc/os-release && echo "${VERSION_CODENAME:-$ID}")
TOOLCHAIN=${PVMCP_TOOLCHAIN:-$CODENAME} # scripts/conda brings its own.
BUILD_DIR=$SOURCE_DIR/build/$TOOLCHAIN
export SOURCE_DIR CODENAME TOOLCHAIN BUILD_DIR

# Progress goes to stderr, so a script's stdout stays its result.
say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  else
    sudo "$@"
  fi
}

install_packages() {
  local package missing=()
  command -v dpkg-query >/dev/null || die "this installs Debian packages; elsewhere, see docs/install.md"
  for package; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing ${missing[*]}"
  # One unreachable third-party source must not stop us; the install below fails if it matters.
  as_root apt-get update -q >&2 || say "Some package lists could not be refreshed"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}" >&2
}

need_micromamba() {
  command -v micromamba >/dev/null || die "this needs micromamba on PATH; see docs/install.md"
}

build_with_tests() {
  "$SOURCE_DIR/scripts/install-deps" build test
  "$SOURCE_DIR/scripts/build" -DPVMCP_BUILD_TESTS=ON -DPVMCP_WARNINGS_AS_ERRORS=ON
}

# Debian's Python has the tests' packages, whichever comes first on PATH.
harness_python() {
  PVMCP_BUILD=$BUILD_DIR PYTHONPATH=$SOURCE_DIR/tests/e2e PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 "$@"
}
