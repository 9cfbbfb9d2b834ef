"""The table of actions, and the menus, toolbars and key sheet that are built from it."""
