#!/bin/sh
# slim.sh: slim.py, on the image's TensorFlow.
set -eu
python=/opt/python/bin/python
$python -B /run/scripts/slim.py "$($python -B -c 'import sysconfig; print(sysconfig.get_path("platlib"))')" /opt/tensorflow
