"""The window. Only this package imports Qt.

Each folder imports only those after it: shell, actions, handlers, panels, viewer, dialogs, widgets.
To add an action, start at `actions/table.py`.
"""
