# tf1.15.5-py3.7-cuda10.0-cudnn7.6-debian12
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

# CUDA 10.0.130
FROM os AS cuda
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cuda-conda.txt,target=/run/cuda-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/cuda-conda.txt

# cuDNN 7.6.5.32
FROM cuda AS cudnn
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cudnn-conda.txt,target=/run/cudnn-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/cudnn-conda.txt

# Python 3.7
FROM cudnn AS python
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/python-conda.txt,target=/run/python-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/conda.sh /opt/python /run/python-conda.txt && sh /run/scripts/slim-python.sh

# TensorFlow 1.15.5
FROM python AS tensorflow
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/tensorflow.txt,target=/run/tensorflow.txt \
    --mount=type=bind,source=packages/tensorflow-sdists.txt,target=/run/tensorflow-sdists.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/tensorflow.sh /run/tensorflow.txt /run/tensorflow-sdists.txt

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
    CUDA_VERSION="10.0.130" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    NVIDIA_REQUIRE_CUDA="cuda>=10.0" \
    CUDA_CACHE_PATH="/var/cache/cuda" \
    CUDA_CACHE_MAXSIZE="4294967296" \
    LANG="C.UTF-8" \
    HOME="/home/tensorflow" \
    USER="tensorflow" \
    PYTHONUSERBASE="/home/tensorflow/.local"
LABEL org.opencontainers.image.title="tf1.15.5-py3.7-cuda10.0-cudnn7.6-debian12" \
    org.opencontainers.image.description="TensorFlow 1.15.5 for NVIDIA GPUs" \
    org.opencontainers.image.version="1.15.5" \
    org.opencontainers.image.base.name="debian:12-slim" \
    org.opencontainers.image.base.digest="sha256:0000000000000000000000000000000000000000000000000000000000000000" \
    build-images.format="1" \
    build-images.name="tf1.15.5-py3.7-cuda10.0-cudnn7.6-debian12" \
    build-images.tensorflow="1.15.5" \
    build-images.python="3.7" \
    build-images.cuda="10.0" \
    build-images.cudnn="7.6.5.32" \
    build-images.gpus="3.5,3.7,5.2,6.0,6.1,7.0,7.5" \
    build-images.variant="runtime" \
    build-images.min-driver="410.48" \
    build-images.gpu-drivers="3.5=410.48,3.7=410.48,5.2=410.48,6.0=410.48,6.1=410.48,7.0=410.48,7.5=410.48" \
    build-images.base-origin="registry"
USER 1000:1000
WORKDIR /workspace
CMD ["bash"]
