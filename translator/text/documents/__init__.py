"""Lines that are read together, and not each alone: markup, and wrapped paragraphs."""

from typing import Literal

Markup = Literal["markdown", "html", "vtt"]
