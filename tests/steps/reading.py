"""Looking things up in a worked solution, as its reader would."""

from secateur.steps.document import Grid, Heading


def sections(steps):
    """Each heading's blocks, by the heading up to its colon."""
    found = {}
    for block in steps.blocks:
        if isinstance(block, Heading):
            blocks = found[block.text.split(":")[0]] = []
        else:
            blocks.append(block)
    return found


def prose(blocks):
    return " ".join(block for block in blocks if isinstance(block, str))


def tables(blocks, *headers):
    """The tables that have these columns, each as a dict of columns."""
    grids = [block for block in blocks if isinstance(block, Grid) and set(headers) <= set(block.header)]
    return [dict(zip(grid.header, map(list, zip(*grid.rows, strict=True)), strict=True)) for grid in grids]


def table(blocks, *headers):
    (only,) = tables(blocks, *headers)
    return only


def scores(blocks, name="gain"):
    found = table(blocks, "candidate", "gain")
    return dict(zip(found["candidate"], found[name], strict=True))


def line(blocks, name="gain"):
    return " ".join(scores(blocks, name).values())
