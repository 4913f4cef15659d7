"""A widget lives only as long as its kernel. In a reopened notebook, ours say what to do."""

from html import escape
from typing import Any

import ipywidgets as ui
from IPython.display import display

# JupyterLab shows a dead widget's text only in a notebook that it does not trust. In the reader's
# own it shows an error, which this unseen output, just after the widget, then stands in for.
_PLACEHOLDER = """<style>
.jp-OutputArea-child:has(.ctm-placeholder),
.jp-OutputArea-child:has(> .jupyter-widgets):has(+ * .ctm-placeholder) { display: none; }
.jp-OutputArea-child:has(> .jupyter-widgets) + :has(.ctm-placeholder) { display: flex; }
.jp-OutputArea-child:has(> .jupyter-widgets) + * .ctm-placeholder { display: block !important; }
</style><pre class="ctm-placeholder" style="display: none">%s</pre>"""


class Live(ui.VBox):
    """A box of widgets, with a `name` for the line that a saved notebook shows in its place."""

    def __init__(self, name: str, **traits: Any) -> None:
        self._name = name
        super().__init__(**traits)

    def __repr__(self) -> str:
        return f"{self._name}. To use it, run this cell in JupyterLab."

    def _ipython_display_(self) -> None:
        whole = {"text/plain": repr(self)}  # ipywidgets would cut it short.
        display(self._repr_mimebundle_() | whole, raw=True)
        display({"text/html": _PLACEHOLDER % escape(repr(self))}, raw=True)
