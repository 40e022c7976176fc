"""Characters that cannot be seen, which come with text that is copied from a web page or a word processor."""

import re
import unicodedata

_SPACES = "\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
_NO_WIDTH = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_BLANK = f"[ {_SPACES}{_NO_WIDTH}]"
# From the start of a line: indentation and dashes, a key with its colon, and a list or section in brackets.
_LAYOUT = re.compile(
    rf"(?<![^\r\n])(?:-|{_BLANK})*+(?:[\w.\-{_NO_WIDTH}]++{_BLANK}*+:{_BLANK}*+)?(?:[\[{{][^\r\n'\"]*)?"
)


def with_plain_layout(text: str) -> str:
    """YAML in which indentation and keys are what they look like. Prose and paths keep their characters."""
    return _LAYOUT.sub(lambda layout: as_seen(layout[0]), text)


def as_seen(text: str) -> str:
    return re.sub(f"[{_SPACES}]", " ", re.sub(f"[{_NO_WIDTH}]", "", text))


def trimmed(text: str) -> str:
    """Without spaces or invisible characters at its ends."""
    return text.strip("".join(letter for letter in set(text) if not as_seen(letter).strip()))


def invisible_hint(text: str) -> str:
    """Words to add to an error about this text, if it has such a character."""
    found = re.search(f"[{_SPACES}{_NO_WIDTH}]", text)
    if not found:
        return ""
    return f" (it holds an invisible {unicodedata.name(found[0]).lower()}, U+{ord(found[0]):04X}; type it again)"
