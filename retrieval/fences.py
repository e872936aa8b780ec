"""What opens and closes a block of code in Markdown."""

import re

# With another backtick on their line, backticks are inline code.
FENCE = r"(?:`{3,}+(?![^`\n]*+`)|~{3,}+)"
fence_at_start = re.compile(rf"\s*{FENCE}").match
