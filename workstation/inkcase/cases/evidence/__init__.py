"""The items of a case: importing them, getting their pages back, and their custody."""
