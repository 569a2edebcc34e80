"""The templates behind the report and the scripts."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_TEMPLATES = Environment(
    loader=PackageLoader("pca_lens.present.exports"),
    autoescape=select_autoescape(["html.jinja"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["r_places"] = lambda places: (
    f"c({', '.join(str(place + 1) for place in places)})"
)


def render(name: str, /, **values: object) -> bytes:
    return _TEMPLATES.get_template(f"{name}.jinja").render(values).encode()
