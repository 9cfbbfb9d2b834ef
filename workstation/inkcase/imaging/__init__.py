"""The one decoder, and the geometry that the screen and the PDF share."""
