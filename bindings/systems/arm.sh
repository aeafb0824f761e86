# Builds for 64-bit Arm on Linux, and runs under QEMU.

debian_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
triple=aarch64-unknown-linux-gnu
native="$target/$triple-build/$triple/$profile" cc=aarch64-linux-gnu-gcc
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

cargo_native() { CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=$cc cargo_for $triple 1.94.0 "$@"; }
