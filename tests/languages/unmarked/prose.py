"""What English looks like among the strings of a program."""

import re

EXEMPT = "not translated"
MARKER = re.compile(r"_|n?p?gettext(_lazy|_noop)?")
# A capitalised word, three lower-case words, or a result in capitals.
PROSE = re.compile(
    r"(^|[\s>])[A-Z][a-z']+([ ,.:…<!?]|$)|\b[a-z]{2,} [a-z]+ [a-z]{2,}\b|^(NO )?(WIN|PUSH|VOID)$"
)
# Words that begin or end a piece of a sentence, such as those of `${count} rounds`.
BESIDE_A_GAP = re.compile(r"^ [a-z]{2,}([ .,]|$)|(^| )(at|by|for|from|in|of|on|to|until|with) $")
HEADERS = {
    "Accept",
    "Allow",
    "Authorization",
    "Connection",
    "Cookie",
    "Lax",
    "Link",
    "Location",
    "Origin",
    "Referer",
    "Vary",
}
