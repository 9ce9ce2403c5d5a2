"""The settings of a model's trees, in words."""

from engine.learning.trees import TreeSettings
from supervisor_app.language import _, ngettext


def shape_label(shape: TreeSettings) -> str:
    text = ngettext(
        "{trees} tree, learning rate {rate:.3g}, depth {depth}",
        "{trees} trees, learning rate {rate:.3g}, depth {depth}",
        shape.trees,
    )
    return text.format(trees=shape.trees, rate=shape.rate, depth=shape.depth)


def tuned_note(shape: TreeSettings) -> str:
    return _("The model is tuned to {shape}.").format(shape=shape_label(shape))
