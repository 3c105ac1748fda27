"""Chooses blocks by their names."""

from typing import Any, Iterator

from ..filters.blocks import blocks_of

Path = list[str]


def children_of(data: Any) -> Iterator[tuple[str, Any]]:
    """Each with its name. The pieces of one partitioned data set, and the patches of an AMR grid, have none."""
    is_collection = data.IsA("vtkPartitionedDataSetCollection")
    count = (
        data.GetNumberOfPartitionedDataSets()
        if is_collection
        else data.GetNumberOfBlocks()
        if data.IsA("vtkMultiBlockDataSet")
        else 0
    )
    for at in range(count):
        name = data.GetMetaData(at).Get(data.NAME()) if data.HasMetaData(at) else None
        yield (
            (name or "").strip() or f"Block{at}",
            data.GetPartitionedDataSet(at) if is_collection else data.GetBlock(at),
        )


def named_blocks(data: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    """In the order of `blocks_of`, each with the names that lead to it."""
    children = list(children_of(data))
    for name, child in children:
        yield from named_blocks(child, [*path, name]) if child else ()
    yield from ((path, block) for block in ([] if children else blocks_of(data)))


def is_named(path: Path, name: str) -> bool:
    """A name such as "fluid/inlet" may leave out the levels in between."""
    remaining = iter(path)
    return name in path or all(word in remaining for word in name.strip("/").split("/"))


def chosen(data: Any, names: list[str]) -> list[Any]:
    """The blocks, with None in the place of those that have none of the names."""
    return [block if any(is_named(path, name) for name in names) else None for path, block in named_blocks(data, [])]
