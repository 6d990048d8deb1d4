#!/bin/sh
# bytecode.sh: compiles the Python packages that are not yet, because the image's user cannot do so later.
set -eu
python=/opt/python/bin/python
export PYTHONDONTWRITEBYTECODE=1 PYTHONHASHSEED=0 LC_ALL=C.UTF-8
# Memory that one file has freed is kept for the next, which saves an eighth of the time.
export MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=33000000 MALLOC_TOP_PAD_=16000000
site=$($python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')

echo "Compiling bytecode"
# What a process has compiled before shows in the bytes, so the batches are the same on every machine.
# Packages ship files for other Pythons, which do not compile and are never imported.
# Left out is what a program that trains does not import: tests, pip, NumPy's build tools, Pygments,
# TensorBoard's server, and Keras' other backends.
set -- -name tests
for folder in pip numpy/distutils numpy/f2py pygments tensorboard/_vendor tensorboard/backend werkzeug \
    markdown keras/src/backend/jax keras/src/backend/openvino keras/src/backend/torch; do
    set -- "$@" -o -path "$site/$folder"
done
find "$site" \( "$@" \) -prune -o -name '*.py' -print0 |
    LC_ALL=C sort -z |
    xargs -0 -r -n 200 -P "$(nproc)" $python -S -W ignore -m compileall -q >/dev/null || [ $? = 123 ]
