"""A bar chart as SVG, legible on a light page and on a dark one."""

from xml.sax.saxutils import escape

WIDTH, LABELS, LONGEST_BAR, ROW, TOP = 720, 190, 400, 30, 60
OURS, OTHERS = "#1f6feb", "#8c959f"


def bar_chart(title: str, subtitle: str, bars: dict[str, float], unit: str, highlighted: str) -> str:
    height = TOP + ROW * len(bars) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' role="img" font-family="sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        f'<text x="16" y="26" font-size="16" font-weight="bold">{escape(title)}</text>',
        f'<text x="16" y="45" font-size="12" fill="#59636e">{escape(subtitle)}</text>',
    ]
    for row, (name, value) in enumerate(sorted(bars.items(), key=lambda bar: -bar[1])):
        top, length = TOP + ROW * row, max(1, round(LONGEST_BAR * value / max(bars.values())))
        colour, weight = (OURS, "bold") if name == highlighted else (OTHERS, "normal")
        text = f'y="{top + 15}" font-weight="{weight}"'
        lines += [
            f'<text x="{LABELS - 10}" {text} text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{length}" height="20" fill="{colour}"/>',
            f'<text x="{LABELS + length + 8}" {text}>{value:,.0f} {escape(unit)}</text>',
        ]
    return "\n".join([*lines, "</svg>", ""])
