# tf2.21.0-py3.12-cuda12.8-cudnn9.7-debian12-source
# Rendered by build-images. Stages run from slow-changing to fast-changing, so that images share layers.

FROM debian:12-slim AS root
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

# CUDA 12.8.1
FROM os AS cuda
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cuda.txt,target=/run/cuda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/cuda.txt

# cuDNN 9.7.1.26
FROM cuda AS cudnn
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/cudnn.txt,target=/run/cudnn.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/nvidia.sh /run/cudnn.txt

# Python 3.12
FROM cudnn AS python
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/python-conda.txt,target=/run/python-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/conda.sh /opt/python /run/python-conda.txt && sh /run/scripts/slim-python.sh

# What TensorFlow 2.21.0 depends on
FROM python AS dependencies
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/tensorflow.txt,target=/run/tensorflow.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/pip.sh /run/tensorflow.txt

# Bazel 7.4.1 and Clang 18.1.8. Nothing of this stage or the next reaches the image but the wheel.
FROM os AS toolchain
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    sh /run/scripts/compiler.sh 12 \
    && sh /run/scripts/apt.sh install git patch perl rsync unzip zip
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,source=packages/clang-conda.txt,target=/run/clang-conda.txt \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=compile,target=/run/compile \
    sh /run/compile/clang.sh /run/clang-conda.txt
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
    --mount=type=bind,source=compile,target=/run/compile \
    sh /run/compile/bazel.sh

FROM toolchain AS compile
COPY --from=dependencies /opt/python /opt/python
# The answers to `configure`.
ENV PYTHON_BIN_PATH="/opt/python/bin/python" \
    PYTHON_LIB_PATH="/opt/python/lib/python3.12/site-packages" \
    CC_OPT_FLAGS="-mavx" \
    TF_NEED_CUDA="1" \
    HERMETIC_CUDA_VERSION="12.8.1" \
    HERMETIC_CUDNN_VERSION="9.3.0" \
    HERMETIC_CUDA_COMPUTE_CAPABILITIES="sm_120,compute_120" \
    TF_CUDA_CLANG="1" \
    CLANG_CUDA_COMPILER_PATH="/opt/clang/bin/clang-18" \
    CC="/opt/clang/bin/clang-18" \
    HERMETIC_PYTHON_VERSION="3.12" \
    LOCAL_CUDA_PATH="" \
    LOCAL_CUDNN_PATH="" \
    LOCAL_NCCL_PATH="" \
    TF_CONFIGURE_IOS="0" \
    TF_NEED_ROCM="0" \
    TF_SET_ANDROID_WORKSPACE="0"
# The caches outlive a failed build. All source builds share the second, so they take turns at the machine.
RUN --mount=type=bind,source=scripts,target=/run/scripts \
    --mount=type=bind,from=tools,source=/run/tools,target=/run/tools \
    --mount=type=secret,id=network \
    --mount=type=secret,id=ca \
    --mount=type=bind,source=source/tree-0123456789ab.tar,target=/run/source/tree.tar \
    --mount=type=cache,id=build-images-bazel-b388392e7734,target=/cache/build,sharing=locked \
    --mount=type=cache,id=build-images-bazel,target=/cache/shared,sharing=locked \
    --mount=type=bind,source=compile,target=/run/compile \
    bash /run/compile/compile.sh 7.4.1 //tensorflow/tools/pip_package:wheel \
        --compilation_mode=opt \
        --config=cuda_clang \
        --config=cuda_nvcc \
        --config=cuda_wheel \
        --repo_env=HERMETIC_CUDA_VERSION=12.8.1 \
        --repo_env=HERMETIC_CUDNN_VERSION=9.3.0 \
        --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_120,compute_120 \
        --repo_env=HERMETIC_PYTHON_VERSION=3.12 \
        --copt=-Wno-gnu-offsetof-extensions \
        --copt=-Wno-error=unused-command-line-argument \
        --linkopt=-fuse-ld=lld \
        --linkopt=-lm \
        --linkopt=-Wl,--undefined-version \
        --repo_env=WHEEL_NAME=tensorflow \
        --repo_env=ML_WHEEL_TYPE=release \
        --repo_env=USE_PYWRAP_RULES=1 \
        --copt=-mavx

# `--target wheel --output FOLDER` gives the wheel alone.
FROM scratch AS wheel
COPY --from=compile /wheel/ /

# TensorFlow 2.21.0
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
    CUDA_VERSION="12.8.1" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    NVIDIA_REQUIRE_CUDA="cuda>=12.8" \
    CUDA_CACHE_PATH="/var/cache/cuda" \
    CUDA_CACHE_MAXSIZE="4294967296" \
    LANG="C.UTF-8" \
    HOME="/home/tensorflow" \
    USER="tensorflow" \
    PYTHONUSERBASE="/home/tensorflow/.local"
LABEL org.opencontainers.image.title="tf2.21.0-py3.12-cuda12.8-cudnn9.7-debian12-source" \
    org.opencontainers.image.description="TensorFlow 2.21.0 for NVIDIA GPUs" \
    org.opencontainers.image.version="2.21.0" \
    org.opencontainers.image.base.name="debian:12-slim" \
    build-images.format="1" \
    build-images.name="tf2.21.0-py3.12-cuda12.8-cudnn9.7-debian12-source" \
    build-images.tensorflow="2.21.0" \
    build-images.python="3.12" \
    build-images.cuda="12.8" \
    build-images.cudnn="9.7.1.26" \
    build-images.gpus="12.0" \
    build-images.variant="runtime" \
    build-images.min-driver="570.26" \
    build-images.gpu-drivers="12.0=570.26" \
    build-images.base-origin="local" \
    build-images.cpu="avx" \
    build-images.commit="1111111111111111111111111111111111111111"
USER 1000:1000
WORKDIR /workspace
CMD ["bash"]
