"""What `import ctm` changes in a notebook: mistakes, and solutions that are still closed."""

import os

import lab
import nbformat
import pytest
from jupyter_client.manager import run_kernel
from playwright.sync_api import expect

from ctm.cli.handouts import hand_out


@pytest.fixture(scope="module")
def fail(tmp_path_factory):
    """Run code that fails in a real kernel. Give the error's name, and what the cell shows."""
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "empty.txt").touch()
    (folder / "short.txt").write_text("Too few words.")
    with run_kernel(cwd=str(folder), env=os.environ | {"IPYTHONDIR": str(folder)}) as kernel:

        def fail(code):
            sent = []
            reply = kernel.execute_interactive(
                f"import ctm\n{code}", output_hook=sent.append, stop_on_error=False, timeout=120
            )
            [shown] = [each["content"] for each in sent if each["msg_type"] == "error"]
            return reply["content"].get("ename"), "\n".join(shown["traceback"])

        yield fail


@pytest.mark.parametrize(
    ("code", "name", "sentence"),
    [
        ("ctm.read_corpus('nowhere')", "FileNotFoundError", "nowhere: no such file or folder. "),
        ("ctm.read_corpus('empty.txt')", "ValueError", "empty.txt: the file is empty"),
        ("ctm.context_vectors(ctm.read_corpus('short.txt'))", "ValueError", "min_count"),
        ("ctm.load('nowhere.npz')", "FileNotFoundError", "nowhere.npz: "),
        (
            "ctm.save(ctm.read_corpus('short.txt'), 'x' * 300 + '.npz')",
            "OSError",
            "name too long. ",
        ),
        ("ctm.read_classes('empty.txt')", "ValueError", "empty.txt: "),
        ("ctm.sweep(lambda name: ctm.read_corpus(name), name=['no'])", "FileNotFoundError", "no: "),
    ],
)
def test_a_mistake_is_one_line(fail, code, name, sentence):
    raised, shown = fail(code)
    assert raised == name and sentence in shown
    assert "\n" not in shown and "Error" not in shown and "Errno" not in shown


@pytest.mark.parametrize(
    "code",
    [
        "int('mine')",
        "raise ValueError('mine')",
        "open('mine.txt')",
        "ctm.sweep(lambda name: open(name), name=['mine.txt'])",
        "ctm._util.unit_rows([[1], [1, 2]])",  # numpy's ValueError, on a line of ours.
        "ctm._util.counted('many', 'word')",  # Python's, on a line of ours.
        "ctm.read_corpus()",
    ],
)
def test_a_bug_keeps_its_traceback(fail, code):
    assert "Traceback (most recent call last)" in fail(code)[1]


def test_the_traceback_of_a_mistake_can_be_asked_for(fail):
    fail("ctm.read_corpus('nowhere')")
    assert "Traceback (most recent call last)" in fail("%tb")[1]


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    """A working folder in a real JupyterLab."""
    if lab.CHROMIUM is None:
        pytest.skip("chromium is not on the PATH")
    folder = tmp_path_factory.mktemp("teacher")
    hand_out(folder, student=False)
    with lab.chromium() as browser, lab.jupyterlab(folder) as (address, token):

        def visit(name):
            page = lab.new_page(browser)
            page.goto(f"{address}/lab/workspaces/{len(browser.contexts)}/tree/{name}?token={token}")
            return page

        yield folder, visit


def test_run_all_shows_no_answer_and_stops_at_a_mistake(jupyter):
    folder, visit = jupyter
    notebook = nbformat.read(folder / "00_how_it_works.ipynb", as_version=4)
    solution = next(cell for cell in notebook.cells if "solution" in cell.metadata.get("tags", []))
    solution.source = solution.source.splitlines()[0] + "\nprint('answer', 6 * 7)"
    around = ["import ctm", "print('folded', 1 + 1)", "ctm.read_corpus('no')", "print(3 + 3)"]
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in around]
    notebook.cells[1].metadata = {"jupyter": {"source_hidden": True}}  # Closed, but no solution.
    notebook.cells.insert(1, solution)
    nbformat.write(notebook, folder / "lesson.ipynb")
    page = visit("lesson.ipynb")
    page.wait_for_function(
        """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
            === 'idle'"""
    )
    lab.command(page, "notebook:run-all-cells")
    outputs = page.locator(".jp-OutputArea-output:visible")
    after = ["folded 2", "no: no such file or folder. Check the spelling, or give the whole path."]
    expect(outputs).to_have_text(after)
    page.locator(".jp-InputPlaceholder").get_by_text("# Solution").click()
    page.get_by_text("6 * 7").click()
    page.keyboard.press("Shift+Enter")
    expect(outputs).to_have_text(["answer 42", *after])
    page.close()


def test_a_link_in_the_manual_opens_the_notebook(jupyter):
    folder, visit = jupyter
    cell = nbformat.v4.new_markdown_cell("[The results](docs/results.md)")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "link.ipynb")
    page = visit("link.ipynb")
    page.get_by_role("link", name="The results").click()
    page.get_by_role("link", name="notebook 01").first.click()
    expect(page.get_by_role("tab", name="01_grimm_walkthrough.ipynb")).to_be_visible()
    page.close()
