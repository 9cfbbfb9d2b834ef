"""The case file's tables and their migrations."""

APPLICATION_ID = 0x496E6B43  # "InkC", in the SQLite header
REVISIONS = ("0001",)  # every format there has been, oldest first
