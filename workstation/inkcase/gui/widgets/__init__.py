"""Small parts that every other folder of the window uses."""
