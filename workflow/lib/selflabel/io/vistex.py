"""Which pictures of MIT's VisTex collection the thesis uses, and where they come from."""

from pathlib import Path

VISTEX_URL = "https://vismod.media.mit.edu/pub/VisTex/VisTex.tar.gz"
VISTEX_SHA256 = "6340ab536dfddd6d0e55012a0b6fa1dd9b3d933da5d1547349b7415a5d180772"
VISTEX_PICTURES = tuple(
    f"{name}.{number:04d}.ppm"
    for name, count in {"Bark": 13, "Fabric": 20, "Leaves": 17, "Terrain": 11}.items()
    for number in range(count)
)


def has_vistex(folder: Path) -> bool:
    return all((folder / name).is_file() for name in VISTEX_PICTURES)
