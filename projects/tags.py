"""Template filters and tags that every page may use."""

import base64

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# Raw HTML is escaped, and images are off so that no page makes a reader's browser call another site.
_markdown = MarkdownIt("js-default").disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.{decimals}%}"


@register.filter
def figure(value: float | None) -> str:
    """A coefficient or a score."""
    return "–" if value is None or isinstance(value, str) else f"{value:.3f}".replace("-", "−")


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, title: str, *also: str) -> SafeString:
    """A link to a section of the project, marked while the page lies in it or in one of the folders `also`."""
    project = context["actor"].project
    address = reverse(route, args=[project.slug])
    inside = context.request.path.startswith((address, *(f"{project.get_absolute_url()}{each}/" for each in also)))
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if inside else "false", title)


@register.filter
def heat(value: float | None) -> int:
    """One of five shades, for a coefficient."""
    return min(4, max(0, int(5 * value))) if value else 0


@register.filter
def svg_address(figure: bytes) -> str:
    """For an image's source, where no script in it could run."""
    return f"data:image/svg+xml;base64,{base64.b64encode(figure).decode()}"
