"""The endings of the files that alignments are drawn in."""

PICTURES = (".png", ".svg", ".pdf")
PAGES = (".html", ".htm")
# These get a refusal, never text under a picture's name.
OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".bmp", ".tiff", ".tif", ".webp", ".eps")
