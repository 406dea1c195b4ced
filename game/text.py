"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """With control characters written out, and so too the bytes of a name that is not UTF-8."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
