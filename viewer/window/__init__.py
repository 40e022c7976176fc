"""The window: its screens, its controls, and what the mouse and the keys do."""
