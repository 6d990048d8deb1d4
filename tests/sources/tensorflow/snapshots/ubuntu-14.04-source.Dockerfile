# tf0.11.0-py3.5-cuda8.0-cudnn5.0-ubuntu14.04-source
# Rendered by build-images. Stages run from slow-changing to fast-changing, so that images share layers.

FROM ubuntu:14.04 AS root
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

# NVIDIA's files are mounted in a stage of their own, so none of them is in a layer of the image.
FROM os AS cuda-files
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=installers,target=/run/installers \
    --mount=type=bind,source=nvidia/cuda,target=/run/files \
    --mount=type=bind,source=packages/cuda-hashes.txt,target=/run/hashes.txt \
    sh /run/installers/unpack.sh cuda 8.0 /run/hashes.txt

# CUDA 8.0.61
FROM os AS cuda
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=installers,target=/run/installers \
    --mount=type=bind,from=cuda-files,source=/usr/local/cuda,target=/run/toolkit \
    sh /run/installers/take.sh runtime

FROM os AS cudnn-files
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=installers,target=/run/installers \
    --mount=type=bind,source=nvidia/cudnn,target=/run/files \
    --mount=type=bind,source=packages/cudnn-hashes.txt,target=/run/hashes.txt \
    sh /run/installers/unpack.sh cudnn 8.0 /run/hashes.txt

# cuDNN 5.0.5
FROM cuda AS cudnn
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=installers,target=/run/installers \
    --mount=type=bind,from=cudnn-files,source=/usr/local/cuda,target=/run/toolkit \
    sh /run/installers/take.sh runtime

# Python 3.5
FROM cudnn AS python
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/python-conda.txt,target=/run/python-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/conda.sh /opt/python /run/python-conda.txt && sh /run/scripts/slim-python.sh

# What TensorFlow 0.11.0 depends on
FROM python AS dependencies
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/tensorflow.txt,target=/run/tensorflow.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/pip.sh /run/tensorflow.txt

# Bazel 0.3.1 and GCC 4.8. Nothing of this stage or the next reaches the image but the wheel.
FROM os AS toolchain
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/compiler.sh 4 \
    && sh /run/scripts/apt.sh install git patch perl rsync unzip zip libcurl4-openssl-dev zlib1g-dev
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/bazel-conda.txt,target=/run/bazel-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/conda.sh /opt/bazel /run/bazel-conda.txt
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=source/bazel-0123456789ab.sh,target=/run/source/bazel-0123456789ab.sh \
    --mount=type=bind,source=compile,target=/run/compile \
    sh /run/compile/bazel.sh /run/source/bazel-0123456789ab.sh

FROM toolchain AS compile
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,from=cudnn,source=/usr/local/cuda,target=/run/cuda \
    --mount=type=bind,from=cuda-files,source=/usr/local/cuda,target=/run/toolkit \
    --mount=type=bind,source=compile,target=/run/compile \
    sh /run/compile/toolkit.sh
COPY --from=dependencies /opt/python /opt/python
# The answers to `configure`.
ENV PYTHON_BIN_PATH="/opt/python/bin/python" \
    PYTHON_LIB_PATH="/opt/python/lib/python3.5/site-packages" \
    CC_OPT_FLAGS="-msse3" \
    TF_NEED_CUDA="1" \
    TF_CUDA_VERSION="8.0" \
    TF_CUDNN_VERSION="5" \
    TF_CUDA_COMPUTE_CAPABILITIES="5.2" \
    CUDA_TOOLKIT_PATH="/usr/local/cuda" \
    CUDNN_INSTALL_PATH="/usr/local/cuda" \
    TF_CUDA_CLANG="0" \
    GCC_HOST_COMPILER_PATH="/usr/bin/gcc" \
    TF_NEED_GCP="1" \
    TF_NEED_HDFS="0" \
    TF_NEED_OPENCL="0"
# The caches outlive a failed build. All source builds share the second, so they take turns at the machine.
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=source/tree-0123456789ab.tar,target=/run/source/tree.tar \
    --mount=type=cache,id=build-images-bazel-68805f390594,target=/cache/build,sharing=locked \
    --mount=type=cache,id=build-images-bazel,target=/cache/shared,sharing=locked \
    --mount=type=bind,source=compile,target=/run/compile \
    bash /run/compile/compile.sh 0.3.1 //tensorflow/tools/pip_package:build_pip_package \
        --compilation_mode=opt \
        --config=cuda \
        --copt=-msse3

# `--target wheel --output FOLDER` gives the wheel alone.
FROM scratch AS wheel
COPY --from=compile /wheel/ /

# TensorFlow 0.11.0
FROM dependencies AS tensorflow
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,from=wheel,target=/run/wheel \
    --mount=type=bind,source=compile,target=/run/compile \
    sh /run/compile/install.sh && sh /run/scripts/slim.sh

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
    CUDA_VERSION="8.0.61" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    NVIDIA_REQUIRE_CUDA="cuda>=8.0" \
    CUDA_CACHE_PATH="/var/cache/cuda" \
    CUDA_CACHE_MAXSIZE="4294967296" \
    LANG="C.UTF-8" \
    HOME="/home/tensorflow" \
    USER="tensorflow" \
    PYTHONUSERBASE="/home/tensorflow/.local"
LABEL org.opencontainers.image.title="tf0.11.0-py3.5-cuda8.0-cudnn5.0-ubuntu14.04-source" \
    org.opencontainers.image.description="TensorFlow 0.11.0 for NVIDIA GPUs" \
    org.opencontainers.image.version="0.11.0" \
    org.opencontainers.image.base.name="ubuntu:14.04" \
    build-images.format="1" \
    build-images.name="tf0.11.0-py3.5-cuda8.0-cudnn5.0-ubuntu14.04-source" \
    build-images.tensorflow="0.11.0" \
    build-images.python="3.5" \
    build-images.cuda="8.0" \
    build-images.cudnn="5.0.5" \
    build-images.gpus="5.2" \
    build-images.variant="runtime" \
    build-images.min-driver="367.48" \
    build-images.gpu-drivers="5.2=367.48" \
    build-images.base-origin="local" \
    build-images.cpu="no-avx" \
    build-images.commit="1111111111111111111111111111111111111111"
USER 1000:1000
WORKDIR /workspace
CMD ["bash"]
