"""ilk from C and C++: find_package, pkg-config and FetchContent."""

import os
import shlex
import subprocess

import pytest
from conftest import build, clone, run

ORDER = '{"item":"tea","count":5}\n'
CLIENT_PACKAGES = ("CLI11", "nlohmann_json", "simdjson", "fmt", "SQLite3", "imgui", "Python")
WITHOUT_CLIENT_PACKAGES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in CLIENT_PACKAGES]


def test_find_package_gives_the_core_and_the_components(programs):
    assert run(programs / "host", programs / "shop.so") == "5 tea\n"
    assert run(programs / "store", programs / "shop.so") == ORDER


def test_find_package_gives_the_inspector(programs, components):
    if "imgui" not in components:
        pytest.skip("Dear ImGui is not installed")
    assert "count" in run(programs / "inspector", programs / "shop.so")


def test_the_core_needs_none_of_the_clients_dependencies(project, prefix, tmp_path):
    build(project, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *WITHOUT_CLIENT_PACKAGES)
    assert run(tmp_path / "host", tmp_path / "shop.so") == "5 tea\n"
    libraries = run("ldd", tmp_path / "host")
    assert not [name for name in ("simdjson", "libfmt", "sqlite", "imgui", "libpython") if name in libraries]


def test_sql_needs_no_package_but_ilk(project, prefix, tmp_path):
    run(
        "cmake",
        "-S",
        project,
        "-B",
        tmp_path,
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCOMPONENTS=sql",
        *WITHOUT_CLIENT_PACKAGES,
    )
    run("cmake", "--build", tmp_path, "--target", "store")


def test_a_missing_component_is_named(project, prefix, tmp_path):
    command = ["cmake", "-S", project, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCOMPONENTS=yaml"]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert failed.returncode != 0
    assert "The component yaml is not installed" in failed.stderr


def test_pkg_config_builds_a_module_and_hosts_in_c_and_cxx(project, prefix, tmp_path):
    (folder,) = prefix.glob("lib*/**/pkgconfig")

    def compile_with(packages, *command):
        environment = os.environ | {"PKG_CONFIG_PATH": str(folder)}
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", *packages, env=environment))
        run(*command, *flags, f"-Wl,-rpath,{folder.parent}", cwd=tmp_path)

    cxx = [os.environ.get("CXX", "c++"), "-std=c++20"]
    compile_with(["ilk"], *cxx, "-shared", "-fPIC", project / "shop_module.cpp", "-o", "shop.so")
    compile_with(["ilk"], os.environ.get("CC", "cc"), project / "host.c", "-o", "host")
    compile_with(["ilk-json", "ilk-sql"], *cxx, project / "store.cpp", "-o", "store")
    assert "count" in run(tmp_path / "host", tmp_path / "shop.so")
    assert run(tmp_path / "store", tmp_path / "shop.so") == ORDER


def test_the_installed_command_builds_a_module_from_a_header(project, prefix, programs, tmp_path):
    run(prefix / "bin/ilk", "build", project / "shop.hpp", "-o", tmp_path / "shop.so")
    assert run(programs / "host", tmp_path / "shop.so") == "5 tea\n"


def test_fetch_content_builds_the_core_with_no_dependency(work, project):
    with clone(work / "fetch-source") as source:
        folder = build(project, work / "fetch", f"-DILK_URL={source.as_uri()}", *WITHOUT_CLIENT_PACKAGES)
    assert run(folder / "host", folder / "shop.so") == "5 tea\n"
