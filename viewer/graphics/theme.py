"""The viewer's colours, based on Okabe and Ito's palette for colour-blind readers."""

Colour = tuple[int, int, int]

BACKGROUND = (12, 15, 21)
PANEL = (23, 27, 36)
RAISED = (37, 43, 56)
HOVERED = (52, 60, 78)
RULE = (46, 53, 68)
FLOOR = (14, 17, 25)
GRID = (24, 29, 41)
WALL = (108, 120, 146)

TEXT = (232, 236, 243)
MUTED = (156, 166, 185)
FAINT = (92, 101, 121)

BLUE = (86, 180, 233)
ORANGE = (240, 140, 50)
YELLOW = (245, 222, 90)
GREEN = (40, 205, 155)
PURPLE = (214, 128, 178)

ACCENT = POSITIVE = BLUE
NEGATIVE = ORANGE
LIGHT = YELLOW
GROWN = GREEN
PRUNED = PURPLE
GHOST = (128, 146, 178)
SIDES = (BLUE, ORANGE)
"""The colours of the player and of the opponent."""
SPECIES = (BLUE, (30, 100, 160), ORANGE, GREEN, YELLOW, PURPLE, (190, 198, 212), (190, 84, 10), (20, 120, 100))


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """A blend of two colours, which is `first` at a share of 0 and `second` at a share of 1."""
    share = min(max(share, 0.0), 1.0)
    (r, g, b), (red, green, blue) = first, second
    return round(r + (red - r) * share), round(g + (green - g) * share), round(b + (blue - b) * share)


def signed(value: float, neutral: Colour = RAISED) -> Colour:
    """The colour of a value from -1 to 1: orange at -1, `neutral` at 0, and blue at 1."""
    return mix(neutral, POSITIVE if value >= 0 else NEGATIVE, abs(value))
