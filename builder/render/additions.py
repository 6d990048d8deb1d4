"""The template's values and the context's files for the user's packages and project."""

import json
from collections.abc import Mapping
from pathlib import Path

from builder.catalog import packages as catalog
from builder.lock.model import Lock, LockedImage, Package, Packages
from builder.model.wheel import Wheel
from builder.plan.image import Image
from builder.render import editable, package_lists, templates
from builder.sources import project_archive
from builder.sources.packages.fetch import subdirectory


def context_name(package: Package) -> str:
    """Return where a fetched package is in the context. The name changes whenever the content does."""
    return f"downloads/{(package.commit or package.sha256[0])[:16]}/{package.download}"


def wheel_context_name(wheel: Wheel) -> str:
    return context_name(Package(wheel.package, wheel.version, (wheel.sha256,), download=wheel.file))


def values(
    image: Image, locked: LockedImage, lock: Lock, large: Mapping[str, Path], files: dict[str, str | bytes]
) -> dict[str, object]:
    """Also adds the small files that these values refer to to `files`."""
    additions, project = image.request.additions, image.packages.project
    added = lock.packages(locked, "pip")
    sdists = [package for package in added if package.build]

    def tools(set_name: str) -> str:
        files[f"packages/{set_name}.txt"] = package_lists.requirements(list(lock.sets[set_name]))
        return f"{set_name}.txt"

    installables = project.declared.installables
    if project.folder:
        files |= editable.files(installables, project.folder, image.stack.python)
    extensions = [
        {
            "folder": editable.location(i, project.folder),
            "root": i.import_roots[0],
            "version": i.version,
            "tools": tools(name),
        }
        for i in installables
        if i.has_extensions and project.folder and (name := locked.layers.get("extensions"))
    ]
    wheels = [context_name(package) for package in added if package.download and not package.sdist]
    if sdists or wheels or extensions:
        files |= templates.scripts("additions")
    releases = {package.name: package.version for package in added}
    system = catalog.system_packages(
        releases | ({"tkinter": "0"} if project.code.uses_tkinter else {}), "run"
    )
    named = {name.partition("=")[0] for name in additions.apt}
    return {
        "apt": [*additions.apt, *(package for package in system if package not in named)],
        "build_apt": [
            *additions.apt,
            *catalog.system_packages({p.name: p.version for p in sdists}, "build"),
        ],
        "wheels": wheels,
        "sdists": [
            {
                "file": context_name(p),
                "version": p.version,
                "subdirectory": subdirectory(p.url) or ".",
                "tools": tools(str(p.build)),
            }
            for p in sdists
        ],
        "extensions": extensions,
        "installs_project": bool(installables),
        "copies": project_archive.COPIES in large,
        "project": project_archive.PROJECT in large,
        "entrypoint": None if additions.entrypoint is None else json.dumps(additions.entrypoint),
        "cmd": None if additions.cmd is None else json.dumps(additions.cmd),
    }


def packages_to_import(image: Image, installed: Packages) -> str:
    """Return the installed packages that the `imports` check must try. A marker can exclude a requirement.

    A frozen list also has everything that happened to be on its author's machine. Of such a list, only the
    packages that the project's code imports count.
    """
    wanted, project = image.packages, image.packages.project
    named = {
        dependency.name
        for dependency in wanted.requirements
        if not (project.folder and project.declared.frozen)
        or wanted.is_in_matrix(dependency)
        or wanted.is_imported(dependency.name)
    }
    named |= {package.name for package in installed if package.url and "" in named}
    return ",".join(sorted(named & {package.name for package in installed}))
