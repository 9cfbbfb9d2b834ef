"""From the bytes of an image or PDF file to upright pages."""
