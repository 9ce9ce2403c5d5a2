"""Weights by the paper's scheme, AHP, entropy and CRITIC, compared before one is used."""

from functools import partial
from itertools import combinations

from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.session.ranking import ASSESSMENT, WEIGHED_RISKS
from engine.session.values import Inputs, Value
from engine.supervision.assessment import Assessment, assess
from engine.supervision.weighting import (
    CONSISTENT,
    MOST_FOR_AHP,
    Scheme,
    ahp,
    key_indicators,
    weighed,
)
from supervisor_app.language import N_, _, numeral
from supervisor_app.window.pages.rules.editor import Editor
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    clear,
    column,
    holder,
    label,
    row,
    set_role,
)
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field, text_field
from supervisor_app.window.workspace import ValueTask, Workspace

_SCHEMES = {
    Scheme.PAPER: (
        N_("Key/general"),
        N_("The paper's scheme: a key indicator weighs 1, any other 0.5. Tick the key ones."),
    ),
    Scheme.AHP: (
        N_("AHP"),
        N_("The analytic hierarchy process turns your judgement of each pair into weights."),
    ),
    Scheme.ENTROPY: (
        N_("Entropy"),
        N_("An indicator weighs more the rarer its bad value is. Rare ones can swing widely."),
    ),
    Scheme.CRITIC: (
        N_("CRITIC"),
        N_("An indicator weighs more the more it varies and the less it repeats the others."),
    ),
}
_RATIOS = (9, 7, 5, 3, 2)


class SchemesTab(Editor):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._comparing = ValueTask(workspace, self)
        self._offers: dict[Scheme, Assessment] = {}
        self.keys: dict[str, QCheckBox] = {}
        self.pairs: dict[tuple[str, str], Choice[float]] = {}
        self.table = TableView(_("Weights compared"))
        options = [(_(title), scheme) for scheme, (title, _about) in _SCHEMES.items()]
        self.scheme = Choice(_("Way to weigh"), options, lambda _scheme: self._show_scheme())
        self.use = button(_("Use these weights"), self._use, "primary")
        self._about = label(role="muted", wrap=True)
        self.consistency = label(wrap=True)
        self._key_grid, self._pair_grid = QGridLayout(), QGridLayout()
        self._details = {
            Scheme.PAPER: holder(column(self._key_grid)),
            Scheme.AHP: holder(column(self.consistency, self._pair_grid)),
        }
        choice = row(label(_("Way to weigh")), self.scheme, STRETCH, self.use)
        self.lay_out(column(self.table, choice, self._about, *self._details.values(), STRETCH))
        self._show_scheme()

    def build(self, assessment: Assessment) -> None:
        clear(self._key_grid)
        clear(self._pair_grid)
        names, key = assessment.forecast.names, key_indicators(assessment)
        self.keys, self.pairs = {}, {}
        for at, name in enumerate(names):
            self.keys[name] = box = QCheckBox(self.title_of(name)[:30].replace("&", "&&"))
            box.setChecked(name in key)
            box.clicked.connect(self._compare)
            self._key_grid.addWidget(box, at // 2, at % 2)
        scale = [
            *((_("◀ {times} times as important").format(times=n), float(n)) for n in _RATIOS),
            (_("Equally important"), 1.0),
            *((_("{times} times as important ▶").format(times=n), 1 / n) for n in _RATIOS[::-1]),
        ]
        for line, pair in enumerate(combinations(names if len(names) <= MOST_FOR_AHP else (), 2)):
            first, second = (self.title_of(name)[:24] for name in pair)
            self.pairs[pair] = Choice(f"{first} / {second}", scale, partial(self._judge, pair))
            for place, widget in enumerate((label(first), self.pairs[pair], label(second))):
                self._pair_grid.addWidget(widget, line, place)

    def fill(self, assessment: Assessment) -> None:
        judged = {(first, second): ratio for first, second, ratio in self.rules.judgements}
        for pair, choice in self.pairs.items():
            choice.show_value(judged.get(pair, 1.0))
        ratio = ahp(assessment.forecast.names, self.rules.judgements).consistency_ratio
        if len(assessment.indicators) > MOST_FOR_AHP:
            text = _("Pairs can be judged for at most {most} indicators, so all weigh the same.")
        elif ratio <= CONSISTENT:
            text = _("Consistency ratio {ratio:.2f}: your judgements agree with each other.")
        else:
            text = _(
                "Consistency ratio {ratio:.2f}: above 0.10, some judgements contradict others."
            )
        self.consistency.setText(text.format(ratio=ratio, most=MOST_FOR_AHP))
        set_role(self.consistency, "info" if ratio <= CONSISTENT else "caution")
        self._compare()

    def _show_scheme(self) -> None:
        self._about.setText(_(_SCHEMES[self.scheme.value][1]))
        for scheme, detail in self._details.items():
            detail.setVisible(scheme is self.scheme.value)

    def _judge(self, pair: tuple[str, str], ratio: float) -> None:
        others = tuple(each for each in self.rules.judgements if each[:2] != pair)
        subject = f"{self.title_of(pair[0])} / {self.title_of(pair[1])}: {numeral(ratio, '.3g')}"
        self.change(N_("Compared two indicators"), subject, judgements=(*others, (*pair, ratio)))

    def _compare(self) -> None:
        now = self.workspace.assessment
        if now is None:
            return
        key = [name for name, box in self.keys.items() if box.isChecked()]

        def offers(get: Inputs) -> dict[Scheme, Assessment]:
            risks = get(WEIGHED_RISKS)
            return {way: assess(now.forecast, weighed(now, way, key), risks) for way in Scheme}

        self.use.setEnabled(False)
        value = Value("weights offered", (ASSESSMENT, WEIGHED_RISKS), offers)
        self._comparing.work_out(value, partial(self._show_offers, now))

    def _show_offers(self, now: Assessment, offers: dict[Scheme, Assessment]) -> None:
        def weights(header: str, offer: Assessment) -> Field:
            moved = int((offer.levels != now.levels).sum())
            texts = [
                *(numeral(each, "+.2f") for each in offer.weights),
                "" if offer is now else numeral(moved),
            ]
            return text_field(header, texts, 70, right=True, sortable=False)

        self._offers = offers
        names = [*map(self.title_of, now.forecast.names), _("Would change class")]
        fields = [text_field(_("Indicator"), names, 190, sortable=False), weights(_("Now"), now)]
        fields += [weights(_(_SCHEMES[scheme][0]), offer) for scheme, offer in offers.items()]
        self.table.show_rows(fields, len(names))
        self.table.fit_height()
        self.use.setEnabled(True)

    def _use(self) -> None:
        rules = self._offers[self.scheme.value].rules
        self.workspace.edit(N_("Changed the weights"), self.scheme.currentText(), rules=rules)
