"""Execute the notebooks in a real kernel: python notebooks/execute.py [--small] [NOTEBOOK...].

They are rewritten in place, without progress or timings. --small runs copies and leaves the files alone: in each
copy, the cell tagged `parameters` is followed by the lines that the notebook's metadata holds under `small`.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

CELL_SECONDS = 1800


def shrink(notebook):
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    cell.source += "\n" + "\n".join(notebook.metadata["small"])


def tidy(notebook):
    """Drop what goes to standard error, which is progress, but stop at a warning among it."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            noise = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
            if re.search(r"\w+Warning: ", noise):
                raise SystemExit(f"A cell gave a warning:\n{cell.source}\n{noise}")
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    notebook.metadata.language_info = {"name": "python"}


def execute(path, small):
    notebook = nbformat.read(path, as_version=4)
    if small:
        shrink(notebook)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True)
        if os.name == "posix":  # talk to the kernel through files, without opening a port
            client.config.KernelManager.update(transport="ipc", ip=f"{folder}/kernel")
        client.execute(cwd=folder)
    tidy(notebook)
    if not small:
        nbformat.write(notebook, path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, default=sorted(Path(__file__).parent.glob("*.ipynb")))
    parser.add_argument("--small", action="store_true", help="run copies at a small size, and write nothing")
    arguments = parser.parse_args()
    for path in arguments.notebooks:
        print(f"Executing {path.name}", flush=True)
        execute(path, arguments.small)


if __name__ == "__main__":
    main()
