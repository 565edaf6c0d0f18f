"""A tree as a picture.

Every word stands on a card or a label of its own, and lines are mid-grey, so that one picture is
legible on any background. There are no ids and no style sheet to clash with the page around it.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from purtree.drawing.bars import Gauge, Span
from purtree.drawing.cards import Branch, Card, Sketch, sketch
from purtree.drawing.labels import pack, wrap
from purtree.drawing.markup import FONTS, Markup, measure, tag
from purtree.drawing.palette import BORDER, HIGHLIGHT, INK, LINE, MUTED, PAPER, SHADE
from purtree.drawing.positions import spread, stack
from purtree.model.tree import Tree
from purtree.support.errors import check_choice

_NAME = 28  # The characters of a rule's name that a card has room for.
_PAGE = 1100  # The width of a notebook, beyond which a picture is shrunk.
_WHOLE, _SHRUNK = 64, 1.5  # The most leaves, and the most shrinking, of a page's whole picture.
_MARGIN, _PAD, _GAP, _STEP, _STEM = 8, 9, 12, 34, 8
_TITLE, _LABEL, _SMALL = 13, 11.5, 10.5  # Sizes of type.
_TITLE_LINE, _LABEL_LINE, _GAUGE, _KEY_LINE = 17, 14, 24, 19


class _Piece(NamedTuple):
    """Something drawn from the origin, and its size."""

    drawing: Markup
    width: float
    height: float


def to_svg(
    tree: Tree,
    *,
    max_depth: int | None = None,
    row: Mapping[str, Any] | None = None,
    direction: Literal["down", "right"] | None = None,
) -> str:
    """The picture that a tree shows in a notebook. It needs neither Graphviz nor Matplotlib.

    Args:
        max_depth: the depth below which branches are folded. By default a tree of up to 32 leaves
            and 12 levels is whole, and a larger one is folded to about that size.
        row: a mapping of column to value, whose path is highlighted and never folded.
        direction: the way that the tree grows. By default down, unless that is too wide.

    >>> schema = pt.Schema([pt.Column("age")], [pt.Column("adult", "category", ("no", "yes"))])
    >>> root = pt.Split(pt.Threshold("age", 17.5), (pt.Leaf("no"), pt.Leaf("yes")))
    >>> "≤ 17.5" in to_svg(pt.Tree(schema, root))
    True
    """
    check_choice("direction", direction, (None, "down", "right"))
    return str(_picture(sketch(tree, max_depth=max_depth, row=row), direction).drawing)


def page_wide(tree: Tree) -> Markup:
    """The whole picture, if a page can shrink it and leave it legible; or else a folded one."""
    if tree.n_leaves <= _WHOLE:
        picture = _picture(sketch(tree, max_depth=tree.depth, row=None), None)
        if picture.width <= _SHRUNK * _PAGE:
            return picture.drawing
    for room in 32, 16, 8, 4:
        picture = _picture(sketch(tree, max_depth=None, row=None, room=room), None)
        if picture.width <= _PAGE:
            break
    return picture.drawing


def _picture(sketched: Sketch, direction: str | None) -> _Piece:
    cards = sketched.cards
    pieces = [(_label(card.branch, card.lit), _card(card)) for card in cards]
    body = _body(cards, pieces, down=direction != "right")
    if direction is None and body.width > _PAGE:
        body = min(body, _body(cards, pieces, down=False), key=lambda each: each.width)
    key = _key(sketched, max(body.width, 360))
    width = math.ceil(max(body.width, key.width)) + 2 * _MARGIN
    height = math.ceil(body.height + 18 + key.height) + 2 * _MARGIN
    drawing = tag(
        "svg",
        tag("title", f"Decision tree for {sketched.heading}"),
        _at((width - body.width) / 2, _MARGIN, body),
        _at((width - key.width) / 2, _MARGIN + body.height + 18, key),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family=FONTS,
        style="max-width:100%;height:auto",
    )
    return _Piece(drawing, width, height)


def _body(cards: Sequence[Card], pieces: Sequence[tuple[_Piece, _Piece]], *, down: bool) -> _Piece:
    """Lay out the cards, each just beyond the label of its branch, and join them."""

    def turned(across: float, along: float) -> tuple[float, float]:
        return (across, along) if down else (along, across)

    parents = [card.parent for card in cards]
    sizes = [[turned(each.width, each.height) for each in pair] for pair in pieces]
    breadths = [max(label[0], face[0]) for label, face in sizes]
    centres = spread(parents, breadths, _GAP)
    reaches = [(label[1] and label[1] + _STEM, face[1]) for label, face in sizes]
    levels = stack(parents, reaches, _STEP)

    def edge(parent: int, box: int) -> Markup:
        above, below = levels[parent], levels[box]
        bend = (above.end + below.start) / 2
        stops = [turned(centres[parent], at) for at in (above.line + _PAD, above.end, bend)]
        stops += [turned(centres[box], at) for at in (bend, below.start, below.line + _PAD)]
        return _edge(cards[box], stops)

    joined = [(card.lit, card.parent, i) for i, card in enumerate(cards) if card.parent is not None]
    drawn = [tag("g", *(edge(parent, box) for _, parent, box in sorted(joined)), fill="none")]
    for box, (centre, level) in enumerate(zip(centres, levels, strict=True)):
        starts = level.line - reaches[box][0], level.line
        for piece, (breadth, _), start in zip(pieces[box], sizes[box], starts, strict=True):
            drawn.append(_at(*turned(centre - breadth / 2, start), piece))
    breadth = max(centre + each / 2 for centre, each in zip(centres, breadths, strict=True))
    return _Piece(tag("g", *drawn), *turned(breadth, max(level.end for level in levels)))


def _edge(card: Card, stops: Sequence[tuple[float, float]]) -> Markup:
    """A curve as thick as the share of the rows that take it."""
    return tag(
        "path",
        d="M{}L{}C{} {} {}L{}".format(*(f"{x:z.1f},{y:z.1f}" for x, y in stops)),
        stroke=HIGHLIGHT if card.lit else LINE,
        stroke_width=(2.5 if card.lit else 1.2) + 9.0 * card.share,
    )


def _label(branch: Branch | None, lit: bool) -> _Piece:
    if branch is None:
        return _Piece(Markup(), 0, 0)
    lines = [*branch.lines, *filter(None, [branch.missing])]
    width = max(measure(line, _LABEL) for line in lines) + 14
    height = _LABEL_LINE * len(lines) + 5
    texts = [
        _text(line, width / 2, _LABEL_LINE * (i + 1) - 0.5, _LABEL, text_anchor="middle", **style)
        for i, line in enumerate(lines)
        for style in [{} if i < len(branch.lines) else {"fill": MUTED, "font_style": "italic"}]
    ]
    plate = tag(
        "rect", width=width, height=height, rx=9, fill=SHADE, stroke=HIGHLIGHT * lit or None
    )
    drawing = tag("g", tag("title", branch.condition), plate, *texts, class_="branch")
    return _Piece(drawing, width, height)


def _card(card: Card) -> _Piece:
    face = card.face
    if card.rule and face.gauges and (gauge := face.gauges[0]).rate:  # A leaf leads with its rate.
        caption = f"{gauge.caption} · gives {wrap(face.title)[0]}"
        face = face._replace(title=gauge.rate, gauges=[Gauge(gauge.spans, caption)])
    titles = wrap(face.title)
    aside = card.rule if len(card.rule) <= _NAME else card.rule[:_NAME] + "…"
    room = max(
        76,
        measure(titles[0], _TITLE, bold=True) + (measure(aside, _SMALL) + 10) * bool(aside),
        *(measure(line, _TITLE, bold=True) for line in titles),
        *(measure(gauge.words, _SMALL) for gauge in face.gauges),
    )
    top = 6 + _TITLE_LINE * len(titles)
    width, height = room + 2 * _PAD, top + _GAUGE * len(face.gauges) + 6
    plate = {"width": width, "height": height, "rx": 8, "fill": face.fill, "stroke": face.stroke}
    if card.lit:
        plate |= {"stroke": HIGHLIGHT, "stroke_width": 3}
    x, anchor = (_PAD, None) if aside else (width / 2, "middle")
    drawing = tag(
        "g",
        tag("title", face.detail) if face.detail else None,
        *(tag("rect", x=drop, y=drop, **plate) for drop in (6, 3) if card.hidden),
        tag("rect", **plate),
        *(
            _text(line, x, 2 + _TITLE_LINE * i, _TITLE, font_weight="bold", text_anchor=anchor)
            for i, line in enumerate(titles, 1)
        ),
        _text(aside, width - _PAD, 2 + _TITLE_LINE, _SMALL, text_anchor="end"),
        *(_gauge(gauge, top + 2 + _GAUGE * i, room) for i, gauge in enumerate(face.gauges)),
        class_="node",
    )
    return _Piece(drawing, width, height)


def _gauge(gauge: Gauge, y: float, room: float) -> Markup:
    bars = [
        tag("rect", x=_PAD + room * start, y=y, width=room * (end - start), height=6, fill=colour)
        for start, end, colour, _ in [Span(0.0, 1.0, BORDER), *gauge.spans]
    ]
    caption = _text(gauge.words, _PAD + room / 2, y + 19, _SMALL, text_anchor="middle")
    return tag("g", tag("g", *bars, style="clip-path:inset(0 round 3px)"), caption)


def _key(sketched: Sketch, room: float) -> _Piece:
    """The targets, their classes' colours and the notes."""
    entries = [_words(line, bold=True) for line in wrap(sketched.heading)]
    entries += [_words(name, swatch=colour) for name, colour in sketched.legend]
    lines = pack(entries, lambda entry: entry.width + _GAP, room)
    lines += [[_words(note)] for note in sketched.notes]
    drawn, width = [], 0.0
    for i, line in enumerate(lines):
        x: float = _GAP
        for entry in line:
            drawn.append(_at(x, 4 + _KEY_LINE * i, entry))
            x += entry.width + _GAP
        width = max(width, x)
    height = _KEY_LINE * len(lines) + 8
    plate = tag("rect", width=width, height=height, rx=8, fill=PAPER, stroke=BORDER)
    return _Piece(tag("g", plate, *drawn, class_="key"), width, height)


def _words(text: str, *, bold: bool = False, swatch: str | None = None) -> _Piece:
    indent = 15 if swatch else 0
    drawing = tag(
        "g",
        tag("rect", y=4.5, width=10, height=10, rx=3, fill=swatch, stroke=BORDER)
        if swatch
        else None,
        _text(text, indent, 13.5, _LABEL, font_weight="bold" if bold else None),
    )
    return _Piece(drawing, indent + measure(text, _LABEL, bold=bold), _KEY_LINE)


def _text(text: str, x: float, y: float, size: float, **style: object) -> Markup | None:
    settings = {"x": x, "y": y, "font_size": size, "fill": INK, **style}
    return tag("text", text, **settings) if text else None


def _at(x: float, y: float, piece: _Piece) -> Markup:
    return tag("g", piece.drawing, transform=f"translate({x:z.1f},{y:z.1f})")
