# shellcheck shell=bash
# Installing and building, for ./run and .ci/run. A step whose work is done costs almost nothing.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build

program_packages=(
  g++ cmake ninja-build pkgconf
  # mrz/
  iso-codes libutf8proc-dev
  # ocr/
  libexif-dev libhwy-dev libjpeg62-turbo-dev libleptonica-dev libopencv-core-dev libopencv-imgproc-dev
  libde265-dev libpng-dev libqpdf-dev libtiff-dev libwebp-dev libzxing-dev
  libturbojpeg0-dev opencv-data poppler-utils libtesseract-dev tesseract-ocr tesseract-ocr-script-latn
  # storage/
  libpq-dev libsodium-dev libsqlite3-dev
  # server/; httplib's pkg-config file asks for the last three
  ca-certificates libcurl4-openssl-dev libjansson-dev libjose-dev prometheus-cpp-dev
  libcli11-dev libcpp-httplib-dev libfmt-dev libmodpbase64-dev libsimdjson-dev libspdlog-dev libvalijson-dev
  nlohmann-json3-dev libbrotli-dev libssl-dev zlib1g-dev
)
test_packages=(chromium curl faketime nginx-light openssl postgresql libgmock-dev libgtest-dev librapidcheck-dev)

fail() {
  echo "run: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

install_packages() {
  have dpkg-query || fail "this script needs Debian. Elsewhere, install your system's versions of these" \
    "packages and build with CMake: $*"
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package};' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ ";$installed" == *";installed $package;"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    have sudo || fail "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, though the packages may all come from another.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}"
}

# use_conda_package PROGRAM SPEC...: installs under build/ and onto PATH. Returns 1 where there is no conda.
use_conda_package() {
  local prefix=$root/build/tools/$1 specs=("${@:2}") conda
  if [[ ! -x $prefix/bin/$1 ]]; then
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $conda ]] || return 1
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${specs[@]}" ||
      fail "${specs[*]} could not be installed from conda-forge"
  fi
  PATH=$prefix/bin:$PATH
}

# The last resort, since this package is a third party's copy of the Node.js project's builds.
use_node_from_npm() {
  local prefix=$root/build/tools/npm-node
  if [[ ! -x $prefix/node_modules/.bin/node ]]; then
    have npm || install_packages npm
    echo "Fetching Node.js 24 from the npm registry"
    npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund \
      "node-linux-$(node -p process.arch)@24.24.0" npm@11 ||
      fail "the tests need Node.js 22 or later, and it could not be fetched. Put it on PATH."
  fi
  PATH=$prefix/node_modules/.bin:$PATH
}

install_node_modules() {
  # The tests use node:sqlite, and the conformance suite crashes on Node 20. Debian 12 has 18, and 13 has 20.
  { have node && have npm && (($(node -p 'parseInt(process.versions.node)') >= 22)); } ||
    use_conda_package node 'nodejs=24' || use_node_from_npm
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
    (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund)
}

# build_targets TARGET...: uses the generator of an existing build folder, whichever that is.
build_targets() {
  [[ -f $build/build.ninja || -f $build/Makefile ]] ||
    cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING
  cmake --build "$build" --parallel "$(nproc)" --target "$@"
}

set_up_program() {
  install_packages "${program_packages[@]}"
  build_targets idlens
}

set_up_package() {
  set_up_program
  install_packages dpkg-dev file
}

set_up_benchmark() {
  set_up_program
  install_packages libheif-examples postgresql python3-pil wrk
  install_node_modules
  build_targets engine fill_store
}

set_up_fuzzers() {
  build=$root/build-fuzz
  install_packages "${program_packages[@]}" clang libclang-rt-dev
  cmake -S "$root" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DIDLENS_FUZZ=ON -DIDLENS_SANITIZE=address,undefined --log-level=WARNING
  build_targets fuzzers
}

set_up_tests() {
  install_packages "${program_packages[@]}" "${test_packages[@]}"
  install_node_modules
  build_targets idlens
  grep -q '^IDLENS_BUILD_TESTS:BOOL=ON' "$build/CMakeCache.txt" ||
    cmake -S "$root" -B "$build" -DIDLENS_BUILD_TESTS=ON --log-level=WARNING
  build_targets all
}

set_up_sanitized_tests() {
  local sanitizers
  case $1 in
    address) sanitizers=address,undefined,float-cast-overflow ;;
    thread) sanitizers=thread ;;
    *) fail "say which sanitizer: address or thread" ;;
  esac
  build=$root/build-$1
  install_packages "${program_packages[@]}" "${test_packages[@]}"
  cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=None -DIDLENS_BUILD_TESTS=ON \
    -DIDLENS_SANITIZE="$sanitizers" --log-level=WARNING
  set_up_tests
  # See tests/sanitizer_options.cpp. Writable by all, for the tests that run a program as another user.
  rm -rf "$build/reports"
  mkdir --mode=1777 "$build/reports"
}
