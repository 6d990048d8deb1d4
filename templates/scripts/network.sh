# shellcheck shell=sh
# Sourced by each step that downloads. Both secrets are optional.
if [ -s /run/secrets/network ]; then
    # shellcheck source=/dev/null
    . /run/secrets/network
fi
if [ -s /run/secrets/ca ]; then
    export SSL_CERT_FILE=/run/secrets/ca
else
    export SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt
fi

# Whatever an installer caches or logs goes here, and is gone when the step ends.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" TMPDIR="$scratch"

export UV_NO_CACHE=1 UV_NO_CONFIG=1 UV_PYTHON_DOWNLOADS=never

# Each client retries a busy mirror, a stall and a cut, and none retries a wrong hash. A mirror may fetch
# the whole of a large wheel before it sends a byte. micromamba's limits are fixed, at 3 and 60 seconds.
retries=${BUILD_IMAGES_RETRIES:-3}
silence=${BUILD_IMAGES_TIMEOUT:-180}
export UV_HTTP_RETRIES="$retries" PIP_RETRIES="$retries"
export UV_HTTP_TIMEOUT="$silence" PIP_TIMEOUT="$silence"

# patiently COMMAND...: for micromamba, which spends its own retries on a busy mirror without any pause,
# and for pip, which has none for a download that stalls.
patiently() (
    said=$(mktemp)
    passing='^critical .*status: (408|429|50[0234])|^pip[._a-z0-9]*\.(ReadTimeout|Protocol)Error'
    # Once it has given up, micromamba may check a sound file against freed memory. The path is then garbage.
    wrong='File not valid[^"]*"/[^"]*/pkgs/|incorrect download'
    pause=1
    for left in $(seq "$retries" -1 0); do
        { "$@" 2>&1 && rm "$said"; } | tee "$said.copy" || true
        if [ ! -e "$said" ]; then
            return 0
        fi
        if [ "$left" = 0 ] || grep -qE "$wrong" "$said.copy" || ! grep -qE "$passing" "$said.copy"; then
            return 1
        fi
        sleep "$pause"
        pause=$((pause < 15 ? pause * 2 : 30))
    done
)

# apt reads its settings from a file, so that no password shows in a command line.
export APT_CONFIG="$scratch/apt.conf"
printf %s "${APT_LOGINS:-}" >"$scratch/auth.conf"
{
    if [ -n "${APT_LOGINS:-}" ]; then
        echo "Dir::Etc::netrc \"$scratch/auth.conf\";"
    fi
    echo "Acquire::Retries \"$retries\"; Acquire::http::Timeout \"${BUILD_IMAGES_TIMEOUT:-60}\";"
    echo 'Acquire::Languages "none"; APT::Sandbox::User "root";'
    echo "Acquire::https::CaInfo \"$SSL_CERT_FILE\";"
    if [ -n "${APT_PROXY:-}" ]; then
        echo "Acquire::http::Proxy \"$APT_PROXY\";"
    fi
} >"$APT_CONFIG"
