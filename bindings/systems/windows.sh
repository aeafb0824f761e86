# Builds for Windows on Linux, and runs under Wine. This is for tests: a release is built on Windows.
#
# There is no Windows SDK here, so programs are linked with MinGW's libraries under the SDK's names.

debian_packages gcc-mingw-w64-x86-64-win32 wine wine64
triple=x86_64-pc-windows-msvc sdk="$toolchains/windows"
native="$target/$triple-build/$triple/$profile" cc=x86_64-w64-mingw32-gcc exe=.exe
export WINEPREFIX="$sdk/wine" WINEPATH="$sdk" WINEDEBUG=-all
emulator=(wine)

mingw=/usr/x86_64-w64-mingw32/lib lld="$(rustc --print target-libdir)/../bin/rust-lld"
if [ ! -e "$sdk/.complete" ]; then
    mkdir -p "$sdk/lib"
    for library in "$mingw"/lib*.a; do
        name="${library##*/lib}"
        ln -sf "$library" "$sdk/lib/${name%.a}.lib"
    done
    ln -sf "$mingw/libucrt.a" "$sdk/lib/msvcrt.lib"
    $cc -c "$bindings/systems/msvc_stubs.s" -o "$sdk/stubs.o"
    $cc -shared "$bindings/systems/bcryptprimitives.c" -ladvapi32 -o "$sdk/bcryptprimitives.dll"
    wine wineboot --init >&2
    touch "$sdk/.complete"
fi

# A program starts in `crt2.o`, and a library in `dllcrt2.o`, so the linker is chosen by a script.
cat >"$sdk/link.$$" <<LINK
#!/usr/bin/env bash
start=crt2.o
if grep -qs -- /DLL <<<"\$*" "\${1#@}" - ; then start="dllcrt2.o /entry:DllMainCRTStartup"; fi
exec "$lld" -flavor link -lldmingw /alternatename:__image_base__=__ImageBase \\
    "/libpath:$sdk/lib" "\$@" "$sdk/stubs.o" $mingw/\$start "$mingw/libmingw32.a" "$mingw/libmingwex.a" "$($cc -print-libgcc-file-name)"
LINK
chmod +x "$sdk/link.$$" && mv "$sdk/link.$$" "$sdk/link"
# C code is archived with the arguments of Microsoft's `lib`.
cat >"$sdk/archive.$$" <<ARCHIVE
#!/usr/bin/env bash
exec "$lld" -flavor link /lib "\$@"
ARCHIVE
chmod +x "$sdk/archive.$$" && mv "$sdk/archive.$$" "$sdk/archive"

cargo_native() {
    CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER="$sdk/link" CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=wine \
        CC_x86_64_pc_windows_msvc=$cc AR_x86_64_pc_windows_msvc="$sdk/archive" cargo_for $triple 1.95.0 "$@"
}
