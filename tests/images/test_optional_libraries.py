"""What images leave out, in real images."""

import pytest

from builder.render import templates
from tests.support import cli
from tests.support.cli import ROOT
from tests.support.containers import shell

ENTRY = "tensorflow: 2.21, python: 3.12"
PRESENT = """pip check >/dev/null || echo broken
cd /usr/local/cuda && for name in curand cusolverMg nccl; do python -c "import ctypes; ctypes.CDLL('lib$name.so')" 2>/dev/null && echo $name; done
test -f nvvm/lib64/libnvvm.so.4 && echo nvvm
python -c 'import clang.cindex; clang.cindex.Index.create()' 2>/dev/null && echo clang; test -f include/curand_kernel.h"""
LINK_TIME_OPTIMISATION = """python - <<'END'
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer
def options(*words): return len(words), (c_char_p * len(words))(*words)
nvrtc, linker = CDLL("libnvrtc.so.12"), CDLL("libnvJitLink.so.12")
program, link, size, LTO_IR = c_void_p(), c_void_p(), c_size_t(), 3
nvrtc.nvrtcCreateProgram(byref(program), b"__global__ void twice(float *x) { *x *= 2; }", b"a.cu", 0, None, None)
nvrtc.nvrtcCompileProgram(program, *options(b"-dlto", b"-rdc=true", b"-arch=compute_80"))
nvrtc.nvrtcGetLTOIRSize(program, byref(size))
nvrtc.nvrtcGetLTOIR(program, code := create_string_buffer(size.value))
linker.nvJitLinkCreate(byref(link), *options(b"-lto", b"-arch=sm_80"))
linker.nvJitLinkAddData(link, LTO_IR, code, size, b"a")
linker.nvJitLinkComplete(link)
linker.nvJitLinkGetLinkedCubinSize(link, byref(size))
linker.nvJitLinkGetLinkedCubin(link, cubin := create_string_buffer(size.value))
print(cubin.raw[1:4].decode(), b"twice" in cubin.raw)
END"""


def test_a_plain_image_goes_without_them(shipped):
    assert shell(shipped.image("tf2.21.0-py3.12")["reference"], PRESENT) == (0, "nccl\n")


def test_nvjitlink_compiles_a_kernel_without_libnvvm(shipped):
    assert shell(shipped.image("tf2.21.0-py3.12")["reference"], LINK_TIME_OPTIMISATION) == (0, "ELF True\n")


def test_python_has_no_debugging_information_and_its_library_still_loads(shipped):
    steps = """cd /opt/python && for file in bin/python3.12 lib/libpython3.12.so.1.0 lib/python3.12/lib-dynload/_ssl.*; do
        grep -c "GNU C11" $file; done
    python -c 'import ctypes; print(bool(ctypes.CDLL("/opt/python/lib/libpython3.12.so").Py_GetVersion()))'"""
    assert shell(shipped.image("tf2.21.0-py3.12")["reference"], steps) == (0, "0\n0\n0\nTrue\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "present"),
    [
        ("pip: [nvidia-ml-py]", "curand cusolverMg nccl nvvm clang"),
        ("nccl: false", ""),
    ],
)
def test_an_image_has_what_its_packages_need_and_passes_its_checks(engine, tmp_path, more, present):
    cli.write_matrix(tmp_path, f"images: [{{{ENTRY}, {more}}}]")
    (image,) = (run := cli.build(tmp_path)).images
    assert image["status"] == "audited", run.stdout
    assert ("NCCL is left out" in cli.checks(image)["libraries"]["detail"]) == ("nccl" not in present)
    status, output = shell(image["reference"], PRESENT)
    assert (status, output.split()) == (0, present.split())


@pytest.mark.slow
def test_numba_compiles_a_kernel(engine, tmp_path):
    cli.write_matrix(tmp_path, f"images: [{{{ENTRY}, pip: [numba]}}]")
    (image,) = cli.build(tmp_path).images
    code = "from numba import cuda; print('.target' in cuda.compile_ptx(lambda x: 2 * x, 'f4(f4)', device=True, cc=(8, 0))[0])"
    assert shell(image["reference"], f'python -c "{code}"') == (0, "True\n")


@pytest.mark.parametrize(("requires", "installed"), [("libclang>=14", True), ("libclangtools", False)])
def test_libclang_comes_back_for_a_package_that_requires_it(shipped, tmp_path, requires, installed):
    """pip.sh and bytecode.sh are stubs."""
    script = (ROOT / "templates/scripts/packages.sh").read_text()
    templates.write({"packages.sh": script, "pip.sh": 'echo "$1"', "bytecode.sh": ""}, tmp_path)
    steps = f"""cd /opt/python/lib/python3.12/site-packages && mkdir mine-1.dist-info
    echo 'Requires-Dist: {requires}' >mine-1.dist-info/METADATA && echo libclang==18.1.1 >/run/if-required.txt
    sh /run/scripts/packages.sh /run/pip.txt /run/if-required.txt"""
    mounted = [(str(tmp_path), "/run/scripts", "ro")]
    found = shell(shipped.image("tf2.21.0-py3.12")["reference"], steps, volumes=mounted, user="0")
    assert found == (0, "/run/pip.txt\n" + "/run/if-required.txt\n" * installed)
