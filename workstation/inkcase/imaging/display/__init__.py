"""How pages, marks and plots are drawn, for the screen and the report alike."""
