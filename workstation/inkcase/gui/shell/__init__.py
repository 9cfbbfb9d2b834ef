"""The application, its main window, and the screen of an open case."""
