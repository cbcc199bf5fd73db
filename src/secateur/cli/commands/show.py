from pathlib import Path


def show(model: Path, /, *, json: bool = False, full: bool = False) -> None:
    """Print a saved model.

    Parameters
    ----------
    model
        A file that fit saved.
    json
        Print one JSON object in place of the summary.
    full
        Shorten nothing, however large the tree.
    """
    from ...export.model_file import load_model
    from ...learning.model import TreeModel

    loaded = load_model(model)
    if isinstance(loaded, TreeModel):
        from .. import display

        display.present(loaded, as_json=json, full=full)
    else:
        from ..maxent_display import present_maxent

        present_maxent(loaded, as_json=json, full=full)
