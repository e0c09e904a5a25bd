"""What the HTML reports share: escaping, and data packed into the page."""

import base64
import gzip
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined

from goldkey.display.text import printable

_TEMPLATES = Environment(
    loader=PackageLoader("goldkey.display"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)


def render(template: str, data: Any, **context: Any) -> str:
    """`data` is for the page's script. In base64, no text in it can close the element."""
    content = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)
    packed = base64.b64encode(gzip.compress(content, 3, mtime=0)).decode()
    return _TEMPLATES.get_template(template).render(data=packed, **context)
