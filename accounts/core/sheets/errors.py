class UnreadableError(ValueError):
    """Says what is wrong with the file and how to mend it, as one printable sentence."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(f"On line {line}, {problem}." if line else f"{problem[0].upper()}{problem[1:]}.")
        self.line = line
