#!/bin/sh
# nvidia.sh [--without=LIBRARY,... | --missing] LIST...: NVIDIA's libraries, as wheels or conda packages, into the one layout.
# --missing adds only the files that the image lacks, such as those that an earlier step went without.
set -eu
# shellcheck source=wheels.sh
. /run/scripts/wheels.sh

without='' missing=''
case ${1:-} in
--without=*) without=$(echo "${1#*=}" | tr , " ") && shift ;;
--missing) missing=yes && shift ;;
esac

cuda=/usr/local/cuda
mkdir -p "$cuda/lib64" "$cuda/bin" "$cuda/include" "$cuda/licenses" "$cuda/extras/CUPTI"

# Hard links put the files in place without writing them twice.
take() {
    if [ -d "$1" ]; then
        mkdir -p "$2"
        find "$1" \( -name '*.py' -o -name '*.a' -o -name '.*-post-link.sh' \) -delete
        for library in $without; do
            find "$1" -name "$library.so*" -delete
        done
        if [ -n "$missing" ]; then
            find "$1" ! -type d -printf '%P\n' | while read -r file; do
                [ ! -e "$2/$file" ] || echo "$1/$file"
            done | xargs -r -d '\n' rm
        fi
        cp -alf "$1/." "$2"
    fi
}

from_wheels() {
    fetched=$(mktemp -d)
    locate "$1" --python "$tools_python"
    tool fetch.py "$located" "$1" "$fetched"
    if [ -s "$fetched/left.txt" ]; then
        uv_install --python "$tools_python" --target "$fetched/uv" --requirements "$fetched/left.txt"
    fi
    for wheel in "$fetched"/*/; do
        take "$wheel" "$unpacked"
    done
    for component in "$unpacked"/nvidia/*/; do
        take "$component/lib" "$cuda/lib64"
        take "$component/bin" "$cuda/bin"
        take "$component/include" "$cuda/include"
        take "$component/nvvm" "$cuda/nvvm"
    done
    for record in "$unpacked"/*.dist-info; do
        find "$record" -type f -iname 'licen*' -exec cp {} "$cuda/licenses/$(basename "$record" .dist-info).txt" \;
    done
}

from_conda() {
    sh /run/scripts/conda.sh "$unpacked" "$1"
    take "$unpacked/lib" "$cuda/lib64"
    take "$unpacked/include" "$cuda/include"
    take "$unpacked/licenses" "$cuda/licenses"
    for bitcode in "$cuda"/lib64/libdevice*.bc; do
        if [ -f "$bitcode" ]; then
            mkdir -p "$cuda/nvvm/libdevice"
            mv -f "$bitcode" "$cuda/nvvm/libdevice"
        fi
    done
}

for list in "$@"; do
    unpacked="$scratch/${list##*/}.unpacked"
    case $list in
    *-conda.txt) from_conda "$list" ;;
    *) from_wheels "$list" ;;
    esac
done
find "$cuda/bin" -type f ! -perm -001 -exec chmod a+x {} +

# Old releases open the unversioned names, and look for CUPTI in a folder of its own.
for library in "$cuda"/lib64/lib*.so.*; do
    if [ ! -e "${library%%.so.*}.so" ]; then
        ln -s "${library##*/}" "${library%%.so.*}.so"
    fi
done
[ -e "$cuda/extras/CUPTI/lib64" ] || ln -s ../../lib64 "$cuda/extras/CUPTI/lib64"
# Numba opens libnvvm by its versioned name, which the wheel lacks.
[ ! -d "$cuda/nvvm/lib64" ] || ldconfig -n "$cuda/nvvm/lib64"

echo "$cuda/lib64" >/etc/ld.so.conf.d/000-cuda.conf
ldconfig
