"""What the actions do, by job: each asks what is needed and hands the work to `cases`."""
