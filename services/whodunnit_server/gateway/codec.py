"""The JSON that browsers get."""

import json
from typing import TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


class JsonCodec:
    """The proto JSON mapping, compact, and with zeros and empty lists spelt out.

    A client without generated code can then read any field without a default at hand.
    """

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        return json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()

    def decode(self, data: bytes | bytearray, message_class: type[M]) -> M:
        return json_format.Parse(bytes(data), message_class(), ignore_unknown_fields=True)
