"""A plot as a small picture, without its axes and words, which would be too small to read."""

import re
from importlib.resources import files
from xml.dom.minidom import Element, parseString

MODES = ("light", "dark")
_STILL = re.compile(r'<div class="fp-still"[^>]*>(<svg.*?</svg>)\s*</div>', re.S)
_LIVE = re.compile(r'<div class="fp-canvas"><div>(<svg.*?</svg>)\s*</div>', re.S)
_SHAPE = 4 / 3  # width to height, as in front.css


def pictures(figure: str) -> list[str]:
    """An SVG for each panel of a figure of `lib.page`. `coloured` makes it fit for a file."""
    plots = [*map(_of_matplotlib, _STILL.findall(figure)), *map(_of_kit, _LIVE.findall(figure))]
    return [plot.toxml() for plot in plots]


def coloured(picture: str, mode: str) -> str:
    """An image cannot see the page's variables, so it needs the colours themselves."""
    rules = (files("lib.page") / "templates" / "page.css").read_text("utf-8")
    light_then_dark = re.findall(r"--fp-(\w+): (#\w+)", rules)
    colours = dict(light_then_dark if mode == "dark" else reversed(light_then_dark))
    return re.sub(r"var\(--fp-(\w+)\)", lambda name: colours.get(name[1], "none"), picture)


def _of_kit(svg: str) -> Element:
    """The kit draws its marks in an inner <svg>."""
    plot = parseString(svg).getElementsByTagName("svg")[1]
    _remove(plot.getElementsByTagName("text"))
    return _framed(plot, *map(float, plot.getAttribute("viewBox").split()))


def _of_matplotlib(svg: str) -> Element:
    """Matplotlib clips the data to the axes, and nothing else."""
    plot = parseString(svg).getElementsByTagName("svg")[0]
    frames = plot.getElementsByTagName("rect")
    if not frames:  # a diagram with no axes
        return _framed(plot, *map(float, plot.getAttribute("viewBox").split()))
    marks = [mark for tag in ("path", "use") for mark in plot.getElementsByTagName(tag)]
    _remove([mark for mark in marks if not _is_clipped(mark) and not _is_definition(mark)])
    used = {use.getAttribute("xlink:href")[1:] for use in plot.getElementsByTagName("use")}
    _remove([mark for mark in marks if mark.getAttribute("id") not in {"", *used}])
    left, right = _extent(frames, "x", "width")
    top, bottom = _extent(frames, "y", "height")
    return _framed(plot, left, top, right - left, bottom - top)


def _is_clipped(node: object) -> bool:
    if not isinstance(node, Element):
        return False
    return node.hasAttribute("clip-path") or _is_clipped(node.parentNode)


def _is_definition(mark: Element) -> bool:
    return isinstance(mark.parentNode, Element) and mark.parentNode.tagName in ("defs", "clipPath")


def _remove(elements: list[Element]) -> None:
    for element in list(elements):
        if element.parentNode:
            element.parentNode.removeChild(element)


def _extent(frames: list[Element], start: str, size: str) -> tuple[float, float]:
    spans = [(float(each.getAttribute(start)), float(each.getAttribute(size))) for each in frames]
    return min(low for low, _ in spans), max(low + length for low, length in spans)


def _framed(plot: Element, left: float, top: float, width: float, height: float) -> Element:
    """Show this part of the plot, cut at two sides to the shape of the picture."""
    for name in {"x", "y", "width", "height"} & set(plot.attributes.keys()):
        plot.removeAttribute(name)
    wide, high = min(width, height * _SHAPE), min(height, width / _SHAPE)
    box = (left + (width - wide) / 2, top + (height - high) / 2, wide, high)
    plot.setAttribute("viewBox", " ".join(f"{number:.1f}" for number in box))
    plot.setAttribute("xmlns", "http://www.w3.org/2000/svg")
    plot.setAttribute("style", "fill:var(--fp-ink);stroke-linejoin:round")
    return plot
