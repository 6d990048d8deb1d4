#!/bin/sh
# tensorflow.sh WHEELS [SDISTS]: as pip.sh and then slim.sh, without first writing the files that must go.
set -eu
# shellcheck source=wheels.sh
. /run/scripts/wheels.sh

python=/opt/python/bin/python
own='^tensorflow(-gpu)?=='
parts=$scratch/parts
mkdir "$parts"

fetch() {
    grep -E "$own" "$1" >"$scratch/own.txt" && $python -c 'import sys; sys.exit(sys.version_info < (3, 7))' || return 1
    locate "$scratch/own.txt" --python $python
    tool unpack.py "$located" "$scratch/own.txt" "$parts" "$(file_time "$scratch/own.txt")" \
        /opt/tensorflow /run/wheels /var/lib/build-images
}

export PYTHONDONTWRITEBYTECODE=1
fetch "$1" &
fetching=$!
grep -Ev "$own" "$1" >"$scratch/others.txt"
shift
sh /run/scripts/pip.sh "$scratch/others.txt" "$@"
sync -f /opt 2>/dev/null & # the step must wait for the disk anyway
sh /run/scripts/bytecode.sh # while the download lasts
status=0
wait $fetching || status=$?

if [ $status = 3 ]; then
    exit 1
elif [ $status = 0 ]; then
    site=$($python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
    wheel=$(echo "$parts"/*.whl)
    printf '%s\n' --no-index "$(cut -d' ' -f1 "$scratch/own.txt") --hash=sha256:$(sha256sum "$wheel" | cut -d' ' -f1)" \
        >"$scratch/small.txt"
    UV_FIND_LINKS="$parts" sh /run/scripts/pip.sh "$scratch/small.txt"
    for folder in "$parts"/own/*; do
        if [ -e "$site/${folder##*/}" ]; then # a dependency has files there too
            cp -alf "$folder" "$site"
        elif [ -e "$folder" ]; then # old wheels keep all in their .data folder, which is uv's to place
            mv "$folder" "$site"
        fi
    done
    cat "$parts/RECORD" >>"$site/$(basename "$wheel" | cut -d- -f1,2).dist-info/RECORD"
elif [ -s "$scratch/own.txt" ]; then
    sh /run/scripts/pip.sh "$scratch/own.txt"
fi
sh /run/scripts/slim.sh
