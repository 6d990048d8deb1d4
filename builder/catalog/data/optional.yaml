# What TensorFlow's packages bring and TensorFlow never loads. docs/images.md says when an image goes without it.

# No library or module in the wheels of these releases names any of it. `python -m maintenance.optional RELEASE`
# checks a release.
tensorflow: ">=2.18,<2.23"
wheels: [libclang]
# By their wheel, which is named without its `-cu12`. The rest of the wheel stays: cuDNN's kernels include cuRAND's
# headers. nvJitLink names libnvvm, but has a copy of its own, and tests/images proves that it links without the file.
libraries: {nvidia-cuda-nvcc: libnvvm, nvidia-curand: libcurand, nvidia-cusolver: libcusolverMg}

# The Python packages that may load it: those that use CUDA themselves, and those for clang.
users:
  ["*cuda*", "*gpu*", "*-cu[0-9]*", "*clang*", "nv*", "cu[bdfgmnprstv]*", "pynv*", "numba*", "*torch*", "jax*", "*triton*", "*tensorrt*",
   "onnxruntime*", "mxnet*", "paddle*", "*tvm*", "faiss*", "*raft*", horovod, taichi, warp-lang, ctranslate2, arrayfire, "*theano*",
   "tensorflow-addons", "tfa-nightly", "tensorflow-recommenders-addons", "*merlin*", "sparse-operation-kit"]
