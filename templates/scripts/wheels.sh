# shellcheck shell=sh
# Sourced by each step that installs wheels.
# shellcheck source=network.sh
. /run/scripts/network.sh

tools_python=/run/tools/env/bin/python
located=$scratch/pylock.toml

# tool SCRIPT ARGUMENT...: one of these scripts, on the tools' Python.
tool() {
    script=$1
    shift
    # Memory that one piece has freed is kept for the next.
    MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=33000000 $tools_python -B "/run/scripts/$script" "$@"
}

uv_install() {
    /run/tools/env/bin/uv pip install --require-hashes --no-deps "$@"
}

# locate LIST UV_OPTION...: the wheels' addresses, into $located. On trouble there are none, and uv's own try tells why.
locate() {
    rm -f "$located"
    UV_HTTP_RETRIES=0 /run/tools/env/bin/uv pip compile --no-deps --only-binary :all: --output-file "$located" "$@" \
        >/dev/null 2>&1 || : >"$located"
}

# file_time LIST...: bytecode holds its source's time. One that follows from the lists makes it the same in
# every build, and still differs from that of a file which it replaces.
file_time() {
    echo $((1000000000 + $(cat "$@" | cksum | cut -d' ' -f1) % 500000000))
}
