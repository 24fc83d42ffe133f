"""Latency against load, as an SVG file."""

from math import ceil, log10

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 380, 72, 40, 690, 330
SIDES = {"ours": ("Whodunnit", "#0b6bcb"), "peer": ("boardgame.io on PostgreSQL", "#c2410c")}


def plot(curves):
    points = [point for curve in curves.values() for point in curve]
    step = 100 * ceil(max(point["rate"] for point in points) / 800)
    rates = range(0, ceil(max(point["rate"] for point in points)) + step, step)
    decades = ceil(log10(max(point["p99_ms"] for point in points)))

    def x(rate):
        return round(LEFT + (RIGHT - LEFT) * rate / rates[-1])

    def y(ms):
        return round(BOTTOM - (BOTTOM - TOP) * log10(max(ms, 1)) / decades)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for ms in (10**power for power in range(decades + 1)):
        parts.append(f'<path d="M{LEFT} {y(ms)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 6, y(ms) + 4, f"{ms} ms", "end"))
    parts += [_text(x(rate), BOTTOM + 18, rate) for rate in rates]
    parts.append(_text((LEFT + RIGHT) // 2, HEIGHT - 12, "actions a second"))
    parts.append(_text(RIGHT, 22, "solid: p99, dashed: p50", "end"))
    for number, (side, (name, colour)) in enumerate(SIDES.items()):
        parts.append(_text(LEFT + 110 * number, 22, f"● {name}", "start", colour))
        for figure, dashes in {"p99_ms": "none", "p50_ms": "5 4"}.items():
            spots = sorted((x(point["rate"]), y(point[figure])) for point in curves[side])
            line = " ".join(f"{a},{b}" for a, b in spots)
            style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            parts.append(f'<polyline points="{line}" {style}/>')
            parts += [f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in spots]
    frame = f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])


def _text(x, y, words, anchor="middle", colour="#333"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'
