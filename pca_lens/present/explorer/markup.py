"""The explorer's HTML. Jinja escapes every value, so people's text stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def html(template: str, macro: str, /, *arguments: Any, **named: Any) -> str:
    """Render one macro of a file in templates/."""
    module = _TEMPLATES.get_template(f"{template}.html.jinja").module
    return str(getattr(module, macro)(*arguments, **named)).strip()
