#!/bin/sh
# pip.sh WHEELS [SDISTS]: the listed Python packages, each checked against its hash.
set -eu
# shellcheck source=wheels.sh
. /run/scripts/wheels.sh

python=/opt/python/bin/python
time=$(file_time "$@")
export PYTHONDONTWRITEBYTECODE=1
touch "$scratch/start"

# Source packages are built with the locked setuptools, so nothing unlocked is ever downloaded.
for list in "$@"; do
    if $python -c 'import sys; sys.exit(sys.version_info < (3, 7))'; then
        uv_install --python $python --requirements "$list" --no-build-isolation
        continue
    fi
    # uv does not install into older Pythons. The locked pip does, starting with itself.
    set -- install --require-hashes --no-deps --no-build-isolation --no-cache-dir --no-warn-script-location \
        --no-compile --disable-pip-version-check --progress-bar off --cert "$SSL_CERT_FILE" --requirement "$list"
    if $python -c 'import pip' 2>/dev/null; then
        patiently $python -m pip "$@"
    else
        grep '^pip==' "$list" >"$scratch/pip.txt"
        uv_install --python "$tools_python" --target "$scratch/pip" --requirements "$scratch/pip.txt"
        patiently env PYTHONPATH="$scratch/pip" $python -m pip "$@" --ignore-installed
    fi
done
find /opt/python/lib/python*/site-packages/ -name '*.py' -cnewer "$scratch/start" -exec touch -d "@$time" {} +
