"""The catalog's data files. Every value is read as text, so that 2.10 does not become 2.1."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).with_name("data")
TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@cache
def table(name: str, folder: Path = FOLDER) -> Any:
    return yaml.load((folder / f"{name}.yaml").read_bytes(), TEXT_LOADER)
