"""Layouts that the window, the reports and the exports share."""
