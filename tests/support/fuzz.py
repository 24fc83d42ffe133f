"""Seeded garbage: messages with awkward values, and damaged files."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass

NUMBERS = (0, 1, 2, 3, 6, 7, 64, 1001, 2**31 - 1, 2**32 - 1)
TEXTS = (
    *("", " ", "0", "1.", "1b.", "-1", "²", "İ", "{0}", "%s", "a:b}", "\x00", "\x1b[2J", "\r\n"),
    *("\u202e", "\ufeff", "😀" * 40, "x" * 300, " " * 5000 + "x", "[" * 2000, "a = 1", "null"),
    *("scarlet", "plum", "rope", "dagger", "hall", "study", "h8", "easy", "pencil", "sleuth"),
)
SNIPPETS = (
    *(b"", b"\x00", b"\xff\xfe", b"\xef\xbb\xbf", b"\n", b"-1", b"1e999", b"9" * 5000, b"NaN"),
    *(
        b"null",
        b"true",
        b"[]",
        b"{}",
        b'""',
        b'"\\ud800"',
        b"[" * 3000,
        b"0",
        b"7",
        b"1.5",
        b"\x1b",
    ),
)


def message(descriptor, rng, known, depth=0):
    """Fill in some fields. Those named in `known` mostly get one of the values there."""
    made = GetMessageClass(descriptor)()
    for field in rng.sample(list(descriptor.fields), len(descriptor.fields)):
        trusted = field.name in known and rng.random() < 0.9
        is_map = field.message_type and field.message_type.GetOptions().map_entry
        if not trusted and (rng.random() < 0.5 or depth > 5 or is_map):
            continue
        for _ in range(rng.choice((1, 2, 3, 7)) if field.is_repeated and not trusted else 1):
            value = rng.choice(known[field.name]) if trusted else _value(field, rng, known, depth)
            made.MergeFrom(type(made)(**{field.name: [value] if field.is_repeated else value}))
    return made


def _value(field, rng, known, depth):
    match field.type:
        case FieldDescriptor.TYPE_MESSAGE:
            return message(field.message_type, rng, known, depth + 1)
        case FieldDescriptor.TYPE_STRING:
            return rng.choice(TEXTS)
        case FieldDescriptor.TYPE_BYTES:
            return rng.randbytes(rng.choice((1, 32, 33, 300)))
        case FieldDescriptor.TYPE_BOOL:
            return True
        case FieldDescriptor.TYPE_ENUM:
            return rng.choice(NUMBERS[:-1])
    return rng.choice(NUMBERS if rng.random() < 0.3 else NUMBERS[:4])


def damaged(data, rng):
    """Cut the file short, move a line, or swap a byte, a word or a line's value for garbage."""
    at = rng.randrange(len(data))
    lines = data.splitlines(keepends=True)
    row = rng.randrange(len(lines))
    match rng.randrange(6):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + rng.randbytes(1) + data[at + 1 :]
        case 2:
            lines.insert(rng.randrange(len(lines)), lines.pop(row))
        case 3:
            del lines[row]
        case 4:
            lines[row] = lines[row].replace(rng.choice(lines[row].split() or [b"\n"]), _junk(rng))
        case _:
            key, sign, value = lines[row].partition(b"=" if b"=" in lines[row] else b":")
            comma = b"," if value.rstrip().endswith(b",") else b""
            lines[row] = key + sign + _junk(rng) + comma + b"\n"
    return b"".join(lines)


def _junk(rng):
    return rng.choice(SNIPPETS)
