# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share. Everything here prints to standard error and
# leaves standard input alone, so that scripts/run can stand in a pipeline.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Debian's and Ubuntu's packages. PACKAGE:PROGRAM is not needed if the program is on PATH.
build_packages=(g++:c++ cmake:cmake ninja-build:ninja libboost-dev libcli11-dev libfmt-dev
  libpcg-cpp-dev libutf8proc-dev libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev graphviz:dot)
if [[ $(uname -m) == x86_64 ]]; then build_packages+=(libxbyak-dev); fi
test_packages=(libgtest-dev libgmock-dev python3 python3-jsonschema python3-junitparser python3-yaml
  python3-websocket git:git jq:jq parallel:parallel mandoc:mandoc zsh:zsh fish:fish neovim:nvim)

is_installed() {
  if [[ $1 == *:* ]]; then
    command -v "${1#*:}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
  fi
}

apt_install() {
  local as_root=()
  command -v apt-get >/dev/null || return 1
  if ((EUID != 0)); then
    command -v sudo >/dev/null || return 1
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  echo "Installing $*"
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install --yes --no-install-recommends "$@"
}

# Where it cannot install, it names the packages and goes on: they may be here under other names.
install_missing() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("${package%:*}")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
    echo "If the next step fails, install these packages (as Debian names them): ${missing[*]}"
} </dev/null >&2

install_for_build() { install_missing "${build_packages[@]}"; }

# install_for_tests [PACKAGE...]
install_for_tests() {
  local browsers=(chromium-headless-shell:chromium-headless-shell firefox-esr:firefox-esr)
  if grep -qsi ubuntu /etc/os-release; then
    browsers=()
    { is_installed chromium:chromium && is_installed firefox:firefox; } ||
      echo "The browser tests need Chromium and Firefox, which on Ubuntu are snaps:" \
        "sudo snap install chromium firefox" >&2
  fi
  install_missing "${build_packages[@]}" "${test_packages[@]}" "${browsers[@]}" "$@"
}

is_configured() {
  [[ -f $1/build.ninja || -f $1/Makefile ]] && is_our_cache "$1"
}

is_our_cache() {
  [[ $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$1/CMakeCache.txt" 2>/dev/null) -ef $root ]]
}

# configure FOLDER [CMAKE_FLAG...]: a folder that exists keeps its generator and its options.
configure() {
  local folder=$1 fresh=()
  shift
  if ! is_our_cache "$folder"; then
    # CMake refuses a cache that was made before the checkout moved.
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    fresh=(-DCMAKE_UNITY_BUILD=ON)
    if command -v ninja >/dev/null; then fresh+=(-G Ninja); fi
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "${fresh[@]}" "$@"
} </dev/null >&2

# build FOLDER [CMAKE_BUILD_FLAG...]
build() {
  cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}"
} </dev/null >&2

# run_tests FOLDER [CTEST_FLAG...]
run_tests() {
  ctest --test-dir "$@" --parallel "$cores" --output-on-failure --no-tests=error
}
