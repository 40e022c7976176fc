"""Buttons, menus, fields and forms, which know nothing of what they control."""
