"""The financial statements of the invented enterprises, in yuan."""

import numpy as np

from engine.arrays import Floats
from engine.sample.population import Cohort


def statements(cohort: Cohort) -> dict[str, Floats]:
    """Lines that add up: assets equal liabilities and equity, and no part exceeds its whole."""
    draws = cohort.draws(2)

    def share(log_odds: Floats | float, spread: float) -> Floats:
        return 1 / (1 + np.exp(-log_odds - draws.drift(0.9, spread)))

    assets = np.round(np.exp(21.6 + 1.15 * cohort.size), -3)
    liabilities = np.round(assets * share(0.5 * cohort.strain + 0.25 * cohort.size - 0.4, 0.5), -3)
    current = assets * share(0.3 - 0.35 * cohort.hazard, 0.5)
    cash = current * share(-0.9 - 0.35 * cohort.strain, 0.45)
    receivables = (current - cash) * share(-0.5, 0.5)
    fixed = (assets - current) * share(0.2 + 0.4 * cohort.hazard, 0.5)
    revenue = assets * np.exp(draws.drift(0.92, 0.35) - 0.55 - 0.08 * cohort.strain)
    cost = revenue * share(1.15 + 0.3 * cohort.strain - 0.2 * cohort.research, 0.3)
    admin = revenue * share(-2.6 - 0.2 * cohort.size + 0.1 * cohort.strain, 0.35)
    research = revenue * 0.022 * cohort.research * np.exp(draws.drift(0.93, 0.55))
    operating = revenue - cost - admin - research - 0.06 * revenue - 0.015 * liabilities
    before_tax = operating + revenue * draws.noise(0.008)
    net = before_tax - 0.2 * np.maximum(before_tax, 0)
    main = {
        "total_assets": assets,
        "total_liabilities": liabilities,
        "total_equity": assets - liabilities,
        "revenue": revenue,
        "operating_profit": operating,
        "total_profit": before_tax,
        "net_profit": net,
    }
    detail = {
        "cash": cash,
        "receivables": receivables,
        "inventory": (current - cash - receivables) * share(0.4, 0.6),
        "current_assets": current,
        "current_liabilities": liabilities * share(1.4, 0.6),
        "fixed_assets": fixed,
        "intangible_assets": (assets - current - fixed) * share(-1.2, 0.6),
        "operating_cost": cost,
        "admin_expense": admin,
        "rd_expense": research,
        "operating_cash_flow": net + 0.07 * fixed + assets * draws.noise(0.035),
        "capital_spending": fixed * share(-1.7 - 0.25 * cohort.strain, 0.6),
    }
    lines = main | {name: draws.blanked(values, 0.005) for name, values in detail.items()}
    return {name: np.round(values, -3) for name, values in lines.items()}
