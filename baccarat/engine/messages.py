"""Whatever the engine says in words, it also says as a code with values.

Each subject lists its wording in one `Code` enum. A member's name is the code, and its value is the English text.

>>> class Example(Code):
...     TIE = "Tie at {total}"
>>> message = Example.TIE(total=6)
>>> message, message.code.name, message.values
('Tie at 6', 'TIE', {'total': 6})
"""

from enum import Enum
from typing import Any


class Code(Enum):
    def __call__(self, **values: object) -> "Message":
        message = Message(self.value.format_map(values))
        message.code, message.values = self, values
        return message


class Words(str):
    """English that the catalogues hold, such as a spot's name. In a refusal's gap it is translated too."""

    is_from_engine = True


class Message(Words):
    """English text that keeps the code and values it was made from, so that it can be worded in another language.

    A value is plain data, or another `Message`.
    """

    code: Code
    values: dict[str, Any]


class EngineError(ValueError):
    """Input that the engine cannot accept."""

    @property
    def message(self) -> Message:
        message: Message = self.args[0]
        return message
