# tf2.21.0-py3.12-cuda12.5-cudnn9.3-debian12
# Rendered by build-images. Stages run from slow-changing to fast-changing, so that images share layers.

FROM debian:12-slim@sha256:0000000000000000000000000000000000000000000000000000000000000000 AS root
# hadolint ignore=DL3002
USER 0

FROM root AS os
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=cache,id=build-images-apt,target=/run/apt,sharing=locked \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/apt.sh install ca-certificates libgomp1 \
    && sh /run/scripts/user.sh

# The installers. Later steps mount them, so they are in no layer of the image.
FROM root AS tools
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/tools.txt,target=/run/tools.txt \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    CONDA_CHANNEL=https://conda.example/conda-forge sh /run/scripts/tools.sh /run/tools.txt

# CUDA 12.5.1
FROM os AS cuda
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cuda.txt,target=/run/cuda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh --without=libnvvm,libcurand /run/cuda.txt

# The other half of CUDA. Two layers are pulled faster than one.
FROM cuda AS cuda-math
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cuda-math.txt,target=/run/cuda-math.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh --without=libcusolverMg /run/cuda-math.txt

# cuDNN 9.3.0.75
FROM cuda-math AS cudnn
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cudnn.txt,target=/run/cudnn.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/cudnn.txt

# NCCL follows TensorFlow's version, so it is kept out of the CUDA layer.
FROM cudnn AS collectives
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/collectives.txt,target=/run/collectives.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/collectives.txt

# Most of TensorFlow is the same for every Python.
FROM collectives AS libraries
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/libraries.txt,target=/run/libraries.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=cache,id=build-images-wheels,target=/run/wheels \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/libraries.sh 3.11 libtensorflow_cc.so.2,libtensorflow_framework.so.2 /run/libraries.txt

# Python 3.12
FROM libraries AS python
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/python-conda.txt,target=/run/python-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/conda.sh /opt/python /run/python-conda.txt && sh /run/scripts/slim-python.sh

# TensorFlow 2.21.0
FROM python AS tensorflow
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/tensorflow.txt,target=/run/tensorflow.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=cache,id=build-images-wheels,target=/run/wheels \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/tensorflow.sh /run/tensorflow.txt

# Apart, so that the layer below can be saved meanwhile.
FROM tensorflow AS bytecode
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    sh /run/scripts/writable.sh \
    && sh /run/scripts/bytecode.sh \
    && sh /run/scripts/external.sh

# The OS updates are above the large layers, which newer ones leave alone, and below all that the user edits.
FROM bytecode AS updates
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=cache,id=build-images-apt,target=/run/apt,sharing=locked \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/apt.sh upgrade \
    && install -d -m 1777 /var/cache/cuda

FROM updates AS image
# GKE mounts the driver at /usr/local/nvidia, and leaves it to the image to look there.
ENV PATH="/opt/python/bin:/usr/local/cuda/bin:${PATH}:/usr/local/nvidia/bin:/home/tensorflow/.local/bin" \
    LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/local/nvidia/lib:/usr/local/nvidia/lib64"
ENV CUDA_HOME="/usr/local/cuda" \
    CUDA_VERSION="12.5.1" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    NVIDIA_REQUIRE_CUDA="cuda>=12.0" \
    CUDA_CACHE_PATH="/var/cache/cuda" \
    CUDA_CACHE_MAXSIZE="4294967296" \
    LANG="C.UTF-8" \
    HOME="/home/tensorflow" \
    USER="tensorflow" \
    PYTHONUSERBASE="/home/tensorflow/.local"
LABEL org.opencontainers.image.title="tf2.21.0-py3.12-cuda12.5-cudnn9.3-debian12" \
    org.opencontainers.image.description="TensorFlow 2.21.0 for NVIDIA GPUs" \
    org.opencontainers.image.version="2.21.0" \
    org.opencontainers.image.base.name="debian:12-slim" \
    org.opencontainers.image.base.digest="sha256:0000000000000000000000000000000000000000000000000000000000000000" \
    build-images.format="1" \
    build-images.name="tf2.21.0-py3.12-cuda12.5-cudnn9.3-debian12" \
    build-images.tensorflow="2.21.0" \
    build-images.python="3.12" \
    build-images.cuda="12.5" \
    build-images.cudnn="9.3.0.75" \
    build-images.gpus="6.0,6.1,7.0,7.5,8.0,8.6,8.9,9.0" \
    build-images.variant="runtime" \
    build-images.min-driver="525.60.13" \
    build-images.gpu-drivers="6.0=525.60.13,6.1=525.60.13,7.0=525.60.13,7.5=525.60.13,8.0=525.60.13,8.6=525.60.13,8.9=525.60.13,9.0=555.42.02" \
    build-images.base-origin="registry"
USER 1000:1000
WORKDIR /workspace
CMD ["bash"]
