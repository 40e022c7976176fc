"""Basic drawing tools: a canvas, fonts, colours and a camera."""
