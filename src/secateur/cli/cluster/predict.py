"""The work of `secateur predict` on a cluster: each worker writes the answers for the pieces that it reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...export.wording import counted
from ...files import replacing
from ...reading import Folder
from ..matching import Findings
from ..scoring import Scorer
from ..terminal import notice
from .options import Cluster
from .pieces import Pieces
from .session import connected


def run(cluster: Cluster, scorer: Scorer, data: str, output: Path) -> None:
    folder = Folder.open(data)
    scorer.answers(*scorer.read(folder.head())[:2])  # finds an absent column before a cluster is started
    with _new_folder(output) as draft, connected(cluster):
        pieces = Pieces(folder)
        with pieces.progress("Predicting"):
            findings = pieces.total(partial(_write, scorer, draft, len(str(folder.n_rows))))
    for note in findings.sentences():
        notice(note)
    notice(f"Wrote {counted(findings.n_rows, 'prediction')} to {counted(len(pieces), 'file')} in {output}.")


def _write(scorer: Scorer, folder: Path, n_digits: int, piece: Folder) -> Findings:
    """A file is named by its first row, so that the names sort in the order of the input."""
    result, table, findings = scorer.read(piece)
    with replacing(folder / f"part-{piece.first_row:0{n_digits}}.parquet") as file:
        scorer.answers(result, table).write_parquet(file)
    return findings


@contextmanager
def _new_folder(output: Path) -> Iterator[Path]:
    """It gets its name only once it is whole."""
    target = output.resolve()
    with TemporaryDirectory(".tmp", ".secateur-", target.parent, ignore_cleanup_errors=True) as beside:
        draft = Path(beside, "answers")
        draft.mkdir()
        yield draft
        if target.exists():
            target.rmdir()  # which fails unless it is still empty
        draft.rename(target)
