"""A class's fields as lines of text, by which a change in its shape can be noticed."""

from collections.abc import Iterator

from msgspec import inspect


def outline(kind: object, *, as_saved: bool = True) -> list[str]:
    """A line for each field at any depth, such as `.log[].time: DateTimeType`.

    as_saved: give the names under which fields are saved, and not those of the attributes.
    """

    def lines(info: inspect.Type, path: str) -> Iterator[str]:
        match info:
            case inspect.StructType() | inspect.DataclassType():
                for each in info.fields:
                    name = each.encode_name if as_saved else each.name
                    yield from lines(each.type, f"{path}.{name}")
            case inspect.UnionType():
                for choice in info.types:
                    yield from lines(choice, path)
            case inspect.CollectionType():
                yield from lines(info.item_type, f"{path}[]")
            case inspect.TupleType():
                for position, item in enumerate(info.item_types):
                    yield from lines(item, f"{path}[{position}]")
            case inspect.DictType():
                yield from lines(info.value_type, f"{path}{{}}")
            case inspect.LiteralType() | inspect.EnumType():
                values = info.values if isinstance(info, inspect.LiteralType) else info.cls
                yield f"{path}: {' | '.join(sorted(map(str, values)))}"
            case _:
                yield f"{path}: {type(info).__name__}"

    return list(lines(inspect.type_info(kind), ""))
