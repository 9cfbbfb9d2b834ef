"""What the menus, toolbars and keys do."""
