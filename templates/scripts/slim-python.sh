#!/bin/sh
# slim-python.sh: strips the interpreter, its own modules and GCC's libraries. The user's conda packages stay as they are.
set -eu
cd /opt/python
find bin lib -maxdepth 3 -type f \
    -regextype posix-extended -regex 'bin/python[0-9.m]+|lib/python[0-9.]+/lib-dynload/.*|lib/lib(python.*|gcc_s|gomp|itm|quadmath|stdc\+\+)\.so.*' \
    -exec /run/tools/env/bin/python -B /run/scripts/symbols.py {} +
