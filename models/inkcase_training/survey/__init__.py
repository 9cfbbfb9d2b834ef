"""Training of the network that tells what the ink on a page is."""
