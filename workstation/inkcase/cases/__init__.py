"""What can be done to a case. The window and the command line are both fronts on this."""
