"""The bundled fonts, and a cache of rendered text."""

import json
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Literal

import pygame

from .theme import Colour

ASSETS = Path(__file__).parent.parent / "assets"
ICONS: dict[str, str] = json.loads((ASSETS / "icons.json").read_text(encoding="utf-8"))

Face = Literal["Inter-Regular.otf", "Inter-SemiBold.otf", "MaterialIcons.ttf"]
_LONGEST = 400


@lru_cache(64)
def font(face: Face, pixels: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(ASSETS / face, max(pixels, 1))


@lru_cache(2048)
def rendered(text: str, face: Face, pixels: int, colour: Colour, widest: int | None = None) -> pygame.Surface:
    """An image of one line of text, which ends in an ellipsis if it would be wider than `widest` pixels."""
    glyphs = font(face, pixels)
    # macOS gives an accent in a file's name as a letter of its own.
    text = unicodedata.normalize("NFC", text[:_LONGEST])
    text = "".join(letter if letter.isprintable() or "Icons" in face else " " for letter in text)
    if widest is not None and glyphs.size(text)[0] > widest:
        while text and glyphs.size(text + "…")[0] > widest:
            text = text[:-1]
        text = text.rstrip() + "…"
    # SDL refuses text that has no width.
    return glyphs.render(text if glyphs.size(text)[0] else " ", True, colour)


@lru_cache(512)
def wrapped(text: str, pixels: int, widest: int) -> tuple[str, ...]:
    lines, glyphs = [""], font("Inter-Regular.otf", pixels)
    for word in text.split():
        if lines[-1] and glyphs.size(f"{lines[-1]} {word}")[0] > widest:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return tuple(lines)
