"""Prints the public API as TypeScript types, against which the browser client is checked.

They describe the gateway's JSON, in which only a message can be absent.
"""

from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, FileDescriptor

from whodunnit_server.gateway.relay import PUBLIC_SERVICES

NAMESPACES = {
    "whodunnit.play.v1": "Play",
    "whodunnit.board.v1": "Boards",
    "whodunnit.notebook.v1": "Notes",
    "whodunnit.cluedo.v1": "Cluedo",
    "whodunnit.diamond_city.v1": "Diamond",
}
SPARSE = "type Sparse<T> = T extends object ? { [K in keyof T]?: Sparse<T[K]> } : T;"
NUMBERS = (
    FieldDescriptor.CPPTYPE_INT32,
    FieldDescriptor.CPPTYPE_UINT32,
    FieldDescriptor.CPPTYPE_DOUBLE,
)


def name_of(kind: Descriptor | EnumDescriptor) -> str:
    return f"{NAMESPACES[kind.file.package]}.{kind.name}"


def type_of(field: FieldDescriptor) -> str:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return f"{{ [key: string]: {type_of(field.message_type.fields_by_name['value'])} }}"
    if kind := field.message_type or field.enum_type:
        single = name_of(kind)
    elif field.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
        single = "boolean"
    else:  # Bytes and 64-bit numbers travel as strings.
        single = "number" if field.cpp_type in NUMBERS else "string"
    return f"{single}[]" if field.is_repeated else single


def declarations(file: FileDescriptor) -> Iterator[str]:
    for enum in file.enum_types_by_name.values():
        yield f"type {enum.name} = {' | '.join(repr(value.name) for value in enum.values)};"
    for message in file.message_types_by_name.values():
        fields = (f"{f.json_name}{'?' * f.has_presence}: {type_of(f)};" for f in message.fields)
        yield f"interface {message.name} {{ {' '.join(fields)} }}"
    for service in file.services_by_name.values():
        calls = (
            f"{m.name}: {{ request: {name_of(m.input_type)}; response: {name_of(m.output_type)} }};"
            for m in service.methods
            if not m.server_streaming
        )
        yield f"interface Calls {{ {' '.join(calls)} }}"


def main() -> None:
    files = [service.file for service in PUBLIC_SERVICES]
    for file in files:
        files += [needed for needed in file.dependencies if needed not in files]
    print(SPARSE)
    for file in files:
        print(
            f"declare namespace {NAMESPACES[file.package]} {{", *declarations(file), "}", sep="\n"
        )


if __name__ == "__main__":
    main()
