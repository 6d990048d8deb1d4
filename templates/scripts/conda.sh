#!/bin/sh
# conda.sh PREFIX LIST: the listed conda packages, each checked against its hash.
set -eu
# shellcheck source=network.sh
. /run/scripts/network.sh

channel=${CONDA_MIRROR:-$(cat /run/tools/channel)}
prefix=$1
create() {
    {
        echo @EXPLICIT
        while read -r package; do
            echo "$channel/$package"
        done
    } >"$scratch/explicit.txt"
    patiently /run/tools/micromamba create --yes --no-rc --root-prefix "$scratch/mamba" \
        --ssl-verify "$SSL_CERT_FILE" --prefix "$prefix" --file "$scratch/explicit.txt" "$@"
}

# micromamba compares each link of a package with each of its files. For ncurses, with thousands of both,
# that takes as long as all the rest of Python's installation. So those links are made here.
ncurses=
if [ -x /run/tools/env/bin/python ] && grep /ncurses- "$2" >"$scratch/ncurses.txt"; then
    create --download-only <"$scratch/ncurses.txt"
    ncurses=$(find "$scratch/mamba/pkgs" -type d -name 'ncurses-*' -prune)
fi
if [ -f "$ncurses/info/paths.json" ]; then # the oldest packages have none
    /run/tools/env/bin/python -B /run/scripts/links.py "$ncurses" >"$scratch/links.txt"
fi
create <"$2"
if [ -s "$scratch/links.txt" ]; then
    tar -cf "$scratch/links.tar" -C "$ncurses" -T "$scratch/links.txt"
    tar -xf "$scratch/links.tar" -C "$prefix"
fi

find "$scratch/mamba/pkgs" -type d -path '*/info/licenses' | while read -r licenses; do
    mkdir -p "$1/licenses"
    cp -r "$licenses" "$1/licenses/$(basename "${licenses%/info/licenses}")"
done

# conda's own records hold the mirror's address, and with it any password.
rm -rf "$1/conda-meta"
