"""Small copies of pictures, for embedding in a page."""

import base64
import io
from collections.abc import Iterable, Mapping

from PIL import Image

from selflabel.io.pictures import read_picture

SIDE = 240


def thumbnails(ids: Iterable[str], pictures: Mapping[str, str]) -> dict[str, str]:
    """A data URL for each id."""
    urls = {}
    for name in ids:
        buffer = io.BytesIO()
        picture = Image.fromarray(read_picture(pictures[name], SIDE))
        picture.save(buffer, "JPEG", quality=90, subsampling=0)
        urls[name] = "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
    return urls
