"""The application, its main window, and the session of an open case."""
