# Builds the bindings, and installs the toolchains that are missing. The scripts beside it source this.
#
# ADJUTANT_PROFILE is the Cargo profile of the native code, and ADJUTANT_SYSTEM is `arm` or `windows`
# to build for that system and run in an emulator. Every build prints to standard error.

bindings="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
repo="$(dirname "$bindings")"
target="${CARGO_TARGET_DIR:-$repo/target}"
toolchains="${ADJUTANT_TOOLCHAINS:-$target/toolchains}"
profile="${ADJUTANT_PROFILE:-quick}"
system="${ADJUTANT_SYSTEM:-native}"
out="$target/bindings/$system-$profile"
mkdir -p "$out" "$toolchains"

fail() { echo "error: $*" >&2; exit 1; }

debian_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    command -v apt-get >/dev/null || fail "install what Debian calls $*"
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Installs conda-forge packages under a name, once.
conda_packages() {
    local folder="$toolchains/$1"
    shift
    [ -e "$folder/.complete" ] && return
    command -v micromamba >/dev/null || fail "install $*, or micromamba, which this script then uses"
    micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2
    touch "$folder/.complete"
}

# Runs cargo for a target: with the installed Rust if that has it, and otherwise with this version from conda-forge.
cargo_for() {
    local triple=$1 version=$2 subcommand=$3 path=$PATH
    shift 3
    if [ ! -d "$(rustc --print target-libdir --target "$triple")" ]; then
        conda_packages "rust-$triple" "rust=$version" "rust-std-$triple=$version"
        path="$toolchains/rust-$triple/bin:$PATH"
    fi
    (cd "$repo" && PATH=$path cargo "$subcommand" --locked --ignore-rust-version --target "$triple" --target-dir "$target/$triple-build" "$@")
}

# Returns whether a file is missing, or older than anything in the other paths.
is_stale() { [ ! -e "$1" ] || [ -n "$(find "${@:2}" -type f -newer "$1" -print -quit)" ]; }

# These say how to build and run native programs for the chosen system.
native="$target/$profile" exe="" cc="${CC:-cc}" emulator=()
case $system in
native) cargo_native() { (cd "$repo" && cargo "$1" --locked "${@:2}"); } ;;
arm) . "$bindings/systems/arm.sh" ;;
windows) . "$bindings/systems/windows.sh" ;;
*) fail "ADJUTANT_SYSTEM is $system, and not arm or windows" ;;
esac

# Builds the planner for this machine, and the C library and the Rust player as they were chosen.
build_native() {
    local packages=(--quiet -p adjutant-c -p adjutant-conformance)
    (cd "$repo" && cargo build --locked --profile quick "${packages[@]}" --features adjutant-conformance/planner) >&2
    [ "$system-$profile" = native-quick ] || cargo_native build --profile "$profile" "${packages[@]}" >&2
    planner="$target/quick/plan"
}

# `build_c NAME SOURCE [COMPILER AND FLAGS]` links a program with the shared library.
build_c() {
    local program="$out/$1$exe" source=$2 library=(-L"$native" -ladjutant_c -Wl,-rpath,"$native")
    shift 2
    [ $# -gt 0 ] || set -- "$cc" -std=c11
    if [ "$system" = windows ]; then
        cp -u "$native/adjutant_c.dll" "$out"
        library=("$out/adjutant_c.dll")
    fi
    if is_stale "$program" "$source" "$bindings/c/include"; then
        "$@" -O2 -g -Wall -Wextra -Werror -pedantic -I"$bindings/c/include" "$source" "${library[@]}" -o "$program" >&2
    fi
}

use_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_CLI_HOME="${DOTNET_CLI_HOME:-$toolchains}"
    # Later versions fetch the reference assemblies of netstandard2.1.
    dotnet --list-sdks 2>/dev/null | grep -q '^8\.' && return
    conda_packages dotnet dotnet-sdk=8
    export DOTNET_ROOT="$toolchains/dotnet/lib/dotnet"
    export PATH="$DOTNET_ROOT:$PATH"
}

# `build_csharp PROJECT` builds a program of `csharp/`, which `run_csharp NAME` runs.
build_csharp() {
    use_dotnet
    local name; name="$(basename "$1" .csproj)"
    if is_stale "$out/csharp/$name.dll" "$bindings/csharp" "$(dirname "$1")"; then
        dotnet build "$1" -c Release -v quiet --disable-build-servers --artifacts-path "$out/dotnet" -o "$out/csharp" >&2
        touch "$out/csharp/$name.dll"
    fi
    # A program for netstandard2.1 runs on Mono too, but does not say which .NET it wants.
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' >"$out/csharp/$name.runtimeconfig.json"
}

# ADJUTANT_CLR is `dotnet` or `mono`.
run_csharp() { LD_LIBRARY_PATH="$native" DYLD_LIBRARY_PATH="$native" "${ADJUTANT_CLR:-dotnet}" "$out/csharp/$1.dll" "${@:2}"; }

build_wasm() {
    command -v node >/dev/null || debian_packages nodejs
    # Less inlining, and no paths of the build, keep the download small. By default, the linker pads each index and address to five bytes.
    local flags=(-Cllvm-args=-inlinehint-threshold=80 "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=")
    CARGO_ENCODED_RUSTFLAGS="$(IFS=$'\x1f'; echo "${flags[*]}")" \
        cargo_for wasm32-unknown-unknown 1.96.0 rustc --quiet --profile wasm -p adjutant-c \
        --no-default-features --crate-type cdylib -- -C link-arg=--compress-relocations >&2
    cp -u "$target/wasm32-unknown-unknown-build/wasm32-unknown-unknown/wasm/adjutant_c.wasm" "$bindings/js/adjutant.wasm"
}

# Builds a language's player, and sets `player` to the command that runs it.
build_player() {
    build_native
    case $1 in
    rust) player=("${emulator[@]}" "$native/play$exe") ;;
    c) build_c play "$bindings/c/tests/play.c"; player=("${emulator[@]}" "$out/play$exe") ;;
    csharp) build_csharp "$bindings/csharp/Tests~/Play/Play.csproj"; player=(run_csharp Play) ;;
    js) build_wasm; player=(node "$bindings/js/test/play.js") ;;
    *) echo "error: there is no host $1; use rust, c, csharp or js" >&2; exit 2 ;;
    esac
}
