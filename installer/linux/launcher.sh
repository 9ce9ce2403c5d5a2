#!/bin/sh
# Runs the Python that came with Precise Supervision, wherever its folder has been put.
root=$(dirname -- "$(readlink -f -- "$0")")@ROOT@

glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null)
if ! printf '%s\n' @GLIBC@ "${glibc#glibc }" | sort -C -V || [ "$(uname -m)" != x86_64 ]; then
    echo "Precise Supervision needs an x86-64 Linux with glibc @GLIBC@ or later." >&2
    echo "精准监管需要 x86-64 架构、glibc @GLIBC@ 或更高版本的 Linux。" >&2
    exit 5
fi

# The desktop sets these for its own Qt, whose plug-ins do not fit this one.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH

# Qt has no plug-in for Fcitx, but Fcitx 5 also speaks the protocol of the IBus portal.
case ${QT_IM_MODULE:-$XMODIFIERS} in
*fcitx*) export QT_IM_MODULE=ibus IBUS_USE_PORTAL=1 ;;
*ibus*) export QT_IM_MODULE=ibus ;;
esac

exec "$root/runtime/bin/python3.12" -I -B @PROGRAM@ "$@"
